// A stored model: what it is, how far it can be trusted, and what can be done with it.

import { get, getText, post, request } from "../api.js";
import { card, field, fillWith, form, h, note, row, select, submit } from "../dom.js";
import { alphabetText, counted, KINDS, readWord, value, word, wordHint } from "../notation.js";
import { automaton } from "../parts/automaton.js";
import { fitCard } from "../parts/fit.js";
import { badge, deleter, heading, nameOf } from "../parts/heading.js";

/** @import { Json } from "../api.js" */

/**
 * @param {string} id
 * @param {Json} asked
 */
async function valueIn(id, asked) {
  return value((await post(`models/${id}/evaluate`, { words: [asked] })).values[0]);
}

/** @param {Json} stored */
function trial({ id, model }) {
  const input = h("input", { autocomplete: "off", spellcheck: "false" });
  const act = async () => {
    const asked = readWord(input.value, model.alphabet);
    return h("p", {}, word(asked), " gives ", await valueIn(id, asked));
  };
  return card(
    "Try a word",
    form(act, field("Word", input, wordHint(model.alphabet)), row(submit("Evaluate"))),
  );
}

/** @param {Json} stored */
async function comparison({ id, kind, model }) {
  if (kind === "swfa" && !["rational", "modular"].includes(model.weights.type)) {
    return note("Comparing needs exact fractions or modular weights.");
  }
  /** @type {Json[]} */
  const others = (await get("models?limit=1000")).models.filter(
    (/** @type {Json} */ other) => other.kind === kind && other.id !== id,
  );
  if (!others.length) return note("No other model of this kind is stored.");
  const choice = select(
    others.map((other) => [
      other.id,
      `${nameOf(other, "Model")} (${counted(other.states, "state")})`,
    ]),
  );
  const act = async () => {
    const other = choice.value;
    const hypothesis = (await get(`models/${other}`)).model;
    const { equivalent, counterexample } = await post(`models/${id}/equivalence`, { hypothesis });
    if (equivalent) return h("p", {}, "They agree on every word.");
    const [own, theirs] = await Promise.all(
      [id, other].map((each) => valueIn(each, counterexample)),
    );
    return h(
      "p",
      {},
      "They differ on ",
      word(counterexample),
      ": this one gives ",
      own,
      ", and the other ",
      theirs,
      ".",
    );
  };
  return form(act, field("Other model", choice), row(submit("Compare")));
}

/** @param {Json} stored */
function download(stored) {
  const { kind, alphabet } = stored.model;
  const isTable = kind === "swfa" && alphabet.type === "finite";
  /** @type {[string, string, string, boolean][]} The format, its title, its extension, and whether it applies. */
  const formats = [
    ["json", "JSON", "json", true],
    ["svg", "SVG drawing", "svg", true],
    ["dot", "Graphviz DOT", "dot", true],
    ["text", "Text", "txt", true],
    ["regex", "Regex", "regex.txt", kind === "dfa" && alphabet.type === "text"],
    ["expression", "Expression", "expression.txt", kind === "swfa" && alphabet.type !== "vector"],
    ["att", "AT&T text", "att", isTable],
    ["att-rounded", "AT&T text, rounded", "att", isTable],
    ["att-symbols", "AT&T symbol table", "syms", isTable],
  ];
  const offered = formats.filter((format) => format[3]);
  const choice = select(offered.map(([format, title]) => [format, title]));
  // A plain link could not carry the token.
  const act = async () => {
    const [format, , extension] = offered[choice.selectedIndex];
    const content = await (await request(`models/${stored.id}/export?format=${format}`)).blob();
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    h("a", { href, download: `model-${stored.id.slice(-6)}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return null;
  };
  return card("Download", form(act, field("Format", choice), row(submit("Download"))));
}

/** @param {string} id */
export async function modelView(id) {
  const stored = await get(`models/${id}`);
  const { model, evidence } = stored;
  const { session_id, verification } = evidence;
  const samples = () =>
    get(`sessions/${session_id}/guards`).then(
      (guards) => guards.samples,
      () => [],
    );
  const subject = { model, path: `models/${id}`, samples: session_id ? samples : undefined };
  const [compared, regex] = [h("div"), h("div")];
  fillWith(compared, () => comparison(stored));
  const hasRegex = model.kind === "dfa" && model.alphabet.type === "text";
  if (hasRegex)
    fillWith(regex, async () =>
      h("pre", { class: "wrapped" }, (await getText(`models/${id}/export?format=regex`)).trimEnd()),
    );
  const isDoubtful = verification === "unverified" || evidence.fit?.barely_beats_constant;
  const weights = model.weights ? `, with ${model.weights.type} weights` : "";
  return [
    heading(
      [nameOf(stored, "Model"), " ", badge(verification)],
      `${KINDS[model.kind]} of ${counted(stored.states, "state")} over ${alphabetText(model.alphabet)}${weights}`,
      session_id && h("a", { class: "button", href: `#/sessions/${session_id}` }, "Its session"),
      deleter(`models/${id}`, "Delete this model?"),
    ),
    h("div", { class: `banner ${isDoubtful ? "halted" : "done"}` }, h("p", {}, evidence.summary)),
    evidence.fit && fitCard(evidence),
    hasRegex && card("As a regex", regex),
    h(
      "div",
      { class: "columns" },
      card("The automaton", automaton(() => subject).element),
      h("div", { class: "stack wide" }, trial(stored), card("Compare", compared), download(stored)),
    ),
  ];
}
