// An automaton as a drawing, as a table of transitions, and as plots of its guards.

import { getText, Problem } from "../api.js";
import { fault, fill, fillWith, h, note, row, select } from "../dom.js";
import { formula, symbolText, value, word } from "../notation.js";
import { guardPlots, hasPlots } from "./guards.js";
import { pagesOf, table } from "./tables.js";
import { tabs } from "./tabs.js";
import { viewport } from "./viewport.js";

/** @import { Json } from "../api.js" */
/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} Subject
 * @property {Json} model
 * @property {string} path Where the service exports it.
 * @property {() => Promise<Json>} [samples] The symbols at which its guards were sampled.
 */

/** A model with more states, or more pairs of states joined, opens at one state's neighbourhood. */
const [MOST_STATES, MOST_EDGES] = [24, 70];

/** @param {Json} model */
export function statesOf(model) {
  return model.states ?? (model.accepting ?? model.outputs ?? model.initial).length;
}

/** @param {Json} model */
function isLarge(model) {
  const joined = model.transitions.filter((/** @type {Json} */ { from, to }) => from !== to);
  const pairs = new Set(joined.map((/** @type {Json} */ { from, to }) => `${from} ${to}`));
  return statesOf(model) > MOST_STATES || pairs.size > MOST_EDGES;
}

/** @param {() => Subject} subject */
function drawing(subject) {
  /** @type {string | undefined} What the user has chosen to see. */
  let chosen;
  const choose = (/** @type {string} */ state) => {
    chosen = state;
    refresh();
  };
  const view = viewport((state) => choose(String(state)));
  const around = select([], { "aria-label": "Part to draw", change: () => choose(around.value) });
  const [sink, loops] = [0, 1].map(() => h("input", { type: "checkbox", change: () => refresh() }));
  const sinkLabel = h("label", {}, sink, "Hide the sink");
  sink.checked = subject().model.kind === "dfa";
  const message = h("div");
  let turn = 0;

  async function refresh() {
    const [{ model, path }, own] = [subject(), ++turn];
    const states = statesOf(model);
    if (around.length !== states + 1) {
      const options = Array.from({ length: states }, (_, state) =>
        h("option", { value: state }, `Around q${state}`),
      );
      fill(around, h("option", { value: "" }, "All states"), options);
    }
    const start = model.kind === "swfa" ? 0 : model.initial;
    around.value =
      chosen !== undefined && Number(chosen) < states
        ? chosen
        : isLarge(model)
          ? String(start)
          : "";
    sinkLabel.hidden = model.kind === "swfa";
    const hide = [sink.checked && "sink", loops.checked && "self-loops"].filter(Boolean).join(",");
    const query = new URLSearchParams({ format: "svg", rounded: "true", hide });
    if (around.value) query.set("around", around.value);
    const source = await getText(`${path}/export?${query}`).catch((error) => error);
    if (own !== turn) return;
    view.element.hidden = typeof source !== "string" || states === 0;
    if (typeof source === "string") view.show(source);
    const isTooLarge = source instanceof Problem && source.status === 422;
    fill(
      message,
      states === 0 && note("It has no states: every word has the value zero."),
      source instanceof Error &&
        (isTooLarge
          ? note("This is too large to draw. Choose a state, or see the transitions.")
          : fault(source)),
    );
  }
  refresh();
  const controls = row(around, sinkLabel, h("label", {}, loops, "Hide self-loops"));
  return { element: h("div", { class: "stack" }, controls, message, view.element), refresh };
}

/**
 * @param {Json} transition
 * @param {Json} model
 * @returns {Child}
 */
function label({ guard, input, symbols, ranges }, model) {
  if (guard) return formula(guard, model);
  const isText = model.alphabet.type === "text";
  const character = (/** @type {number} */ code) => {
    const text = String.fromCodePoint(code);
    return /\p{C}/u.test(text)
      ? `U+${code.toString(16).toUpperCase().padStart(4, "0")}`
      : JSON.stringify(text);
  };
  const end = isText ? character : JSON.stringify;

  const range = (/** @type {Json[]} */ [first, last]) =>
    first === last ? end(first) : `${end(first)}–${end(last)}`;
  return h("code", {}, (ranges?.map(range) ?? (symbols ?? [input]).map(symbolText)).join(", "));
}

/** @param {Json} model */
function transitions(model) {
  const hasOutputs = model.kind === "mealy" || model.kind === "transducer";
  const head = [
    "From",
    model.kind === "swfa" ? "Guard" : "Input",
    ...(hasOutputs ? ["Output"] : []),
    "To",
  ];
  const cells = (/** @type {Json} */ each) => [
    `q${each.from}`,
    label(each, model),
    ...(hasOutputs ? [word([each.output].flat())] : []),
    `q${each.to}`,
  ];
  const list = h("div");
  const from = h("input", {
    type: "number",
    min: 0,
    max: statesOf(model) - 1,
    input: () => show(),
  });
  const show = () => {
    const own = model.transitions.filter(
      (/** @type {Json} */ each) => !from.value || each.from === from.valueAsNumber,
    );
    fill(
      list,
      pagesOf(own, 25, (some) => table(head, some.map(cells), "Transitions")),
    );
  };
  show();
  return h("div", { class: "stack" }, row(h("label", {}, "Only from state", from)), list);
}

/** @param {Json} model */
function states(model) {
  const all = Array.from({ length: statesOf(model) }, (_, state) => state);
  const last = { swfa: "Final weight", dfa: "Accepts", moore: "Output" }[String(model.kind)];
  const cells = (/** @type {number} */ state) => [
    `q${state}`,
    model.kind === "swfa" ? value(model.initial[state]) : state === model.initial && "yes",
    model.final
      ? value(model.final[state])
      : model.outputs
        ? word([model.outputs[state]])
        : model.accepting[state] && "yes",
  ];
  return pagesOf(all, 25, (some) => table(["State", "Initial", last], some.map(cells), "States"));
}

/**
 * Call `refresh` when the subject has changed. Its kind and alphabet stay the same.
 * @param {() => Subject} subject
 */
export function automaton(subject) {
  const panel = (/** @type {(subject: Subject) => Promise<Child>} */ make) => () => {
    const element = h("div");
    const refresh = () => fillWith(element, () => make(subject()));
    refresh();
    return { element, refresh };
  };
  const { model } = subject();
  return tabs("Views of the automaton", {
    Drawing: () => drawing(subject),
    Transitions: panel(async ({ model }) => transitions(model)),
    States: !("states" in model) && panel(async ({ model }) => states(model)),
    Guards:
      hasPlots(model) && panel(async ({ model, samples }) => guardPlots(model, await samples?.())),
  });
}
