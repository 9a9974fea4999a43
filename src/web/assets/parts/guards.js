// Each guard as a curve over the symbols, with its borders and the symbols that were sampled.

import { fill, h, note, row } from "../dom.js";
import { piecesOf, symbolText, toNumber } from "../notation.js";
import { chart } from "./chart.js";
import { pagesOf } from "./tables.js";

/** @import { Json } from "../api.js" */
/** @import { Point, Series } from "./chart.js" */

const STEPS = 160;

/** @param {Json} model */
export function hasPlots({ kind, alphabet, weights }) {
  return kind === "swfa" && alphabet.type !== "word" && weights.type !== "tropical";
}

/**
 * A guard as a function of a number: the symbol, its code point, or its place among the names.
 * Over vectors, all channels move together from their least to their greatest as x goes from 0 to 1.
 * @param {Json} guard
 * @param {Json} model
 * @returns {(x: number) => number}
 */
function curve(guard, { alphabet, weights }) {
  if (guard.type === "table") {
    const values = new Map(Object.entries(guard.values));
    return (x) => toNumber(values.get(alphabet.symbols[x]) ?? 0);
  }
  if (guard.type === "multivariate") {
    /** @type {{powers: number[], coefficient: number}[]} */
    const terms = guard.terms;
    const channel = (/** @type {number} */ x, /** @type {number} */ k) =>
      alphabet.min[k] + x * (alphabet.max[k] - alphabet.min[k]);
    return (x) =>
      terms.reduce(
        (sum, { powers, coefficient }) =>
          sum + powers.reduce((product, power, k) => product * channel(x, k) ** power, coefficient),
        0,
      );
  }
  /** @type {number[]} */
  const borders = (guard.borders ?? []).map(toNumber);
  const pieces = piecesOf(guard);
  return (x) => {
    const piece = pieces[borders.filter((border) => border <= x).length];
    if (weights.type !== "modular")
      return piece.reduceRight((sum, each) => sum * x + toNumber(each), 0);
    const modulus = BigInt(JSON.stringify(weights.modulus));
    const residue = piece.reduceRight(
      (sum, each) => (sum * BigInt(x) + BigInt(each)) % modulus,
      0n,
    );
    return Number((residue + modulus) % modulus);
  };
}

/**
 * The whole alphabet, unless all that happens is in a small part of it.
 * @param {Json} alphabet
 * @param {number[]} landmarks
 * @returns {[number, number]}
 */
function extent({ type, symbols, min, max }, landmarks) {
  if (type === "finite") return [0, symbols.length - 1];
  if (type === "vector") return [0, 1];
  const [first, last] = type === "text" ? [0, 0x10ffff] : [toNumber(min), toNumber(max)];
  if (type === "real" || last - first <= 1024) return [first, last];
  const centre = Math.min(last, Math.max(first, 0));
  const [low, high] = landmarks.reduce(
    ([a, b], x) => [Math.min(a, x), Math.max(b, x)],
    [centre, centre],
  );
  const margin = Math.max(10, Math.ceil((high - low) / 5));
  return [Math.max(first, low - margin), Math.min(last, high + margin)];
}

/**
 * @param {Json} model
 * @param {Json} [sampled] A word of the sampled symbols.
 */
export function guardPlots(model, sampled = []) {
  const { alphabet } = model;
  const isContinuous = alphabet.type === "real" || alphabet.type === "vector";
  const place = (/** @type {Json} */ x) =>
    alphabet.type === "finite"
      ? alphabet.symbols.indexOf(x)
      : alphabet.type === "text"
        ? x.codePointAt(0)
        : toNumber(x);
  const samples = alphabet.type === "vector" ? [] : [...sampled].map(place);
  const bordersOf = (/** @type {Json} */ { guard }) => (guard.borders ?? []).map(toNumber);
  const ends = extent(alphabet, [...samples, ...model.transitions.flatMap(bordersOf)]);
  const inputs = ends.map((value) =>
    h("input", { type: "number", step: "any", value, change: () => show() }),
  );

  const plot = (/** @type {Json} */ transition) => {
    const [low, high] = inputs.map((input, side) =>
      input.value ? input.valueAsNumber : ends[side],
    );
    const [at, borders] = [
      curve(transition.guard, model),
      /** @type {number[]} */ (bordersOf(transition)),
    ];
    const grid = Array.from(
      { length: STEPS + 1 },
      (_, step) => low + ((high - low) * step) / STEPS,
    );
    const edges = borders.flatMap((x) => [isContinuous ? x - (high - low) * 1e-9 : x - 1, x]);
    const inside = (/** @type {number[]} */ xs) => xs.filter((x) => x >= low && x <= high);
    const xs = [
      ...new Set(inside([...grid, ...edges]).map((x) => (isContinuous ? x : Math.round(x)))),
    ].sort((a, b) => a - b);
    const point = (/** @type {number} */ x) => /** @type {Point} */ ([x, at(x)]);
    const broken = xs.flatMap((x) =>
      borders.includes(x) ? [/** @type {Point} */ ([x, NaN]), point(x)] : [point(x)],
    );
    /** @type {Series[]} */
    const series = [
      {
        points: broken,
        shape: alphabet.type === "finite" || model.weights.type === "modular" ? "dots" : "line",
      },
      { points: inside(samples).map(point), shape: "dots", isSecond: true },
    ];
    return chart(series, {
      title: `q${transition.from} → q${transition.to}`,
      borders,
      height: 150,
    });
  };
  const plots = h("div");
  const show = () =>
    fill(
      plots,
      pagesOf(model.transitions, 12, (some) => h("div", { class: "plots" }, some.map(plot))),
    );
  show();
  const meaning = {
    finite: `x is the place among ${alphabet.symbols?.slice(0, 12).map(symbolText).join(", ")}.`,
    text: "x is the code point.",
    vector: "From x = 0 to 1, all channels go from their least value to their greatest.",
  }[String(alphabet.type)];
  return h(
    "div",
    { class: "stack" },
    row(h("label", {}, "x from", inputs[0]), h("label", {}, "to", inputs[1])),
    note(
      meaning,
      model.transitions.flatMap(bordersOf).length > 0 && " Dashed lines are borders.",
      samples.length > 0 && " Orange dots are the symbols that were sampled.",
    ),
    plots,
  );
}
