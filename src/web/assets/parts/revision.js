// Answers that differ, and the ways to let a session go on.

import { get, post } from "../api.js";
import { card, field, form, h, note, row, select, submit } from "../dom.js";
import { readWord, value, word, wordHint } from "../notation.js";
import { pager, table } from "./tables.js";

/** @import { Json } from "../api.js" */
/** @import { Child } from "../dom.js" */

const WORDS_AT_ONCE = 4;

/** @typedef {(changes: Json) => Promise<null>} Revise */

/**
 * @param {string} id
 * @param {() => void} onRevised
 * @returns {Revise}
 */
export function reviser(id, onRevised) {
  return async (changes) => {
    await post(`sessions/${id}/continue`, changes);
    onRevised();
    return null;
  };
}

/**
 * A row for each value of each word, with the first who gave it.
 * @param {Json[]} disputes
 * @param {Revise} revise
 */
function disputeTable(disputes, revise) {
  const rows = disputes.flatMap((dispute) => {
    const keys = dispute.answers.map((/** @type {Json} */ answer) => JSON.stringify(answer.value));
    return [...new Set(keys)].map((key) => {
      const first = dispute.answers[keys.indexOf(key)];
      const correct = () => revise({ correct: [{ word: first.word, value: first.value }] });
      return [
        word(first.word),
        value(first.value),
        keys.filter((/** @type {string} */ other) => other === key).length,
        first.worker ?? h("em", {}, first.at ? "no name" : "example"),
        first.at && new Date(first.at).toLocaleString([], { hourCycle: "h23" }),
        form(correct, h("button", {}, "This is true")),
      ];
    });
  });
  return table(["Word", "Value", "Times", "First from", "At", ""], rows, "Answers that differ");
}

/**
 * @param {string} id
 * @param {Revise} revise
 */
export function disputes(id, revise) {
  return pager(WORDS_AT_ONCE, async (first) => {
    const { disputes, total } = await get(
      `sessions/${id}/disputes?after=${first}&limit=${WORDS_AT_ONCE}`,
    );
    return {
      total,
      content: total ? disputeTable(disputes, revise) : note("No word has had two values."),
    };
  });
}

/**
 * For a session that has ended.
 * @param {Json} session
 * @param {Revise} revise
 * @returns {Child}
 */
export function continuation({ spec, status, conflict }, revise) {
  if (conflict) {
    const again = spec.teacher !== "none" && form(() => revise({}), row(submit("Ask them again")));
    return card("Answers in conflict", disputeTable(conflict, revise), again);
  }
  const number = (/** @type {number} */ value) =>
    h("input", { type: "number", min: 0, value, required: true });
  const [states, queries] = [number(spec.limits.max_states), number(spec.limits.max_queries)];
  const effort = select(["quick", "standard", "thorough"].map((name) => [name, name]));
  effort.value = spec.effort;
  const wrong = h("input", { autocomplete: "off", spellcheck: "false" });
  const isAsked = spec.teacher !== "none";
  const act = async () =>
    revise({
      limits: { max_states: states.valueAsNumber, max_queries: queries.valueAsNumber },
      effort: effort.value,
      counterexamples: wrong.value ? [readWord(wrong.value, spec.alphabet)] : [],
    });
  const fields = form(
    act,
    row(
      field("Most states", states),
      isAsked && field("Most queries", queries),
      spec.teacher === "membership" && field("Effort", effort),
    ),
    isAsked && field("A word that the model gets wrong", wrong, wordHint(spec.alphabet)),
    row(submit("Continue")),
  );
  return h(
    "details",
    { class: "card", open: status === "halted" },
    h("summary", {}, "Go on from here"),
    fields,
  );
}
