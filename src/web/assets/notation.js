// Words, values and guards as a person reads and types them.

import { parse } from "./api.js";
import { button, h } from "./dom.js";

/** @import { Json } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** @type {Record<string, string>} */
export const KINDS = {
  swfa: "Weighted automaton",
  mealy: "Mealy machine",
  moore: "Moore machine",
  transducer: "Transducer",
  dfa: "DFA",
};

const LONGEST_NUMBER = 12;
const LONGEST_WORD = 80;

/** @param {number} number */
export function count(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} number */
export function rounded(number) {
  const size = Math.abs(number);
  const short = Number(number.toPrecision(4));
  return size !== 0 && (size < 1e-3 || size >= 1e7) ? short.toExponential() : String(short);
}

/** @param {Json} value */
function plain(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * A weight as digits times a power of ten, since a fraction's parts may each overflow a float.
 * @param {Json} weight
 * @returns {[number, number]}
 */
function scientific(weight) {
  const text = plain(weight);
  if (!/^-?\d+(\/\d+)?$/.test(text)) return [text === "true" ? 1 : Number(text) || 0, 0];
  const [above, below = "1"] = text.split("/");
  const dropped = (/** @type {string} */ digits) => Math.max(0, digits.length - 18);
  return [Number(above.slice(0, 18)) / Number(below.slice(0, 18)), dropped(above) - dropped(below)];
}

/** @param {Json} weight */
export function toNumber(weight) {
  const [digits, power] = scientific(weight);
  return digits * 10 ** power;
}

/**
 * A short text that gives way to the whole one on a click.
 * @param {string} short
 * @param {string} whole
 */
function expandable(short, whole) {
  const toggle = () => {
    const isOpen = element.ariaExpanded !== "true";
    element.ariaExpanded = String(isOpen);
    element.textContent = isOpen ? whole : short;
  };
  const element = button(short, toggle, { class: "exact", "aria-expanded": "false" });
  element.title = "Show it in full";
  return element;
}

/**
 * @param {Json} value
 * @returns {Node}
 */
export function weight(value) {
  const text = plain(value);
  if (text.length <= LONGEST_NUMBER) return document.createTextNode(text);
  const [digits, power] = scientific(value);
  const [lead, exponent] = digits.toExponential(3).split("e");
  const short = Math.abs(power) < 280 ? rounded(toNumber(value)) : `${lead}e${+exponent + power}`;
  return expandable(`≈${short}`, text);
}

/**
 * A name that could not be told from its neighbours is quoted.
 * @param {Json} symbol
 */
export function symbolText(symbol) {
  return typeof symbol === "string" && /^[^\s",[\p{C}ε]+$/u.test(symbol)
    ? symbol
    : JSON.stringify(symbol);
}

/**
 * A word, or a machine's outputs.
 * @param {Json} symbols
 */
export function word(symbols) {
  const isText = typeof symbols === "string";
  const text = isText ? JSON.stringify(symbols) : symbols.map(symbolText).join(" ") || "ε";
  const short = `${text.slice(0, LONGEST_WORD - 10)}…`;
  return h("code", {}, text.length > LONGEST_WORD ? expandable(short, text) : text);
}

/** @param {Json} value */
export function value(value) {
  return Array.isArray(value) ? word(value) : h("code", {}, weight(value));
}

/**
 * Reads a JSON array, or items with blanks or commas between them.
 * @param {string} text
 * @param {boolean} hasNames
 * @returns {Json[]}
 */
export function readList(text, hasNames) {
  const items = text.match(/"(?:[^"\\]|\\.)*"|[^\s,]+/g) ?? [];
  if (text.trim() === "ε") return [];
  const isJson = hasNames ? /^\s*\[\s*["\]]/.test(text) : /^\s*\[/.test(text);
  try {
    if (isJson) return parse(text);
    if (!hasNames) return parse(`[${items.join(",")}]`);
    return items.map((item) => (/^".*"$/.test(item) ? JSON.parse(item) : item));
  } catch {
    const expected = hasNames ? "names" : "numbers";
    throw new Error(`This is neither ${expected} with blanks between them nor a JSON array.`);
  }
}

/**
 * @param {string} text
 * @param {Json} alphabet
 */
export function readWord(text, alphabet) {
  return alphabet.type === "text" ? text : readList(text, alphabet.type === "finite");
}

/** @param {Json} alphabet */
export function wordHint(alphabet) {
  if (alphabet.type === "text") return "Any text. It may be empty.";
  if (alphabet.type === "vector" || alphabet.type === "word") return "A JSON array of arrays.";
  return `Symbols with blanks between them, from ${alphabetText(alphabet)}. It may be empty.`;
}

/**
 * @param {Json} alphabet
 * @returns {string}
 */
export function alphabetText({ type, symbols, min, max, of }) {
  if (type === "finite") {
    /** @type {string[]} */
    const first = symbols.slice(0, 8).map(symbolText);
    const shown = first.filter(
      (_, index) => !index || first.slice(0, index + 1).join().length < 60,
    );
    const rest = symbols.length - shown.length;
    return shown.join(", ") + (rest ? ` and ${count(rest)} more` : "");
  }

  if (type === "word") return `words of ${alphabetText(of)}`;
  if (type === "vector") return `vectors of ${counted(min.length, "real")}`;
  return type === "text" ? "text" : `the ${type}s ${plain(min)} to ${plain(max)}`;
}

/**
 * The polynomial of each interval, for a guard over numbers or text.
 * @param {Json} guard
 * @returns {Json[][]}
 */
export function piecesOf(guard) {
  if (guard.type === "intervals") return guard.values.map((/** @type {Json} */ each) => [each]);
  return guard.pieces ?? [guard.coefficients];
}

/**
 * @param {[Json, string][]} terms Each coefficient with what it multiplies.
 * @param {boolean} isField
 * @returns {Child}
 */
function sum(terms, isField) {
  const shown = terms.filter(([factor]) => !isField || plain(factor) !== "0");
  const term = (/** @type {[Json, string]} */ [factor, power], /** @type {number} */ index) => {
    const isSubtracted = isField && index > 0 && plain(factor).startsWith("-");
    const size = isSubtracted ? plain(factor).slice(1) : factor;
    const product = power && isField && plain(size) === "1" ? [] : [weight(size), power && "·"];
    return [index > 0 && (isSubtracted ? " − " : " + "), ...product, power];
  };
  return shown.length ? shown.map(term) : "0";
}

/**
 * @param {string} variable
 * @param {number} degree
 */
function power(variable, degree) {
  return degree > 1 ? `${variable}^${degree}` : variable.repeat(degree);
}

/**
 * @param {Json} guard
 * @param {Json} model
 * @returns {Node}
 */
export function formula(guard, model) {
  const isField = model.weights.type !== "tropical";
  /** @type {Child[]} */
  let cases = [];
  if (guard.type === "swfa") {
    cases = [`an automaton of ${counted(guard.model.initial.length, "state")}`];
  } else if (guard.type === "table") {
    cases = Object.entries(guard.values).map(([x, each]) => [`${symbolText(x)}: `, weight(each)]);
  } else if (guard.type === "multivariate") {
    /** @param {{powers: number[], coefficient: Json}} term */
    const named = ({ powers, coefficient }) => {
      const factors = powers.map((degree, channel) => power(`x${channel + 1}`, degree));
      return [coefficient, factors.filter(Boolean).join("·")];
    };
    cases = [sum(guard.terms.map(named), true)];
  } else {
    cases = piecesOf(guard).map((piece, index) => {
      const border = guard.borders?.[index];
      const condition = border === undefined ? index > 0 && "else: " : `x < ${plain(border)}: `;
      const terms = piece.map((factor, degree) => [factor, power("x", degree)]);
      return h("span", {}, condition, sum(/** @type {[Json, string][]} */ (terms), isField));
    });
  }
  const lines = cases.slice(0, 40).map((each) => h("div", {}, each));
  return h("code", {}, lines, cases.length > 40 && `… and ${count(cases.length - 40)} more`);
}
