// What a session knows: its answers, and its observation table.

import { get } from "../api.js";
import { h, note } from "../dom.js";
import { count, value, word } from "../notation.js";
import { pager, table } from "./tables.js";

/** @import { Json } from "../api.js" */

const ROWS = 12;
const COLUMNS = 40;

/** @param {string} id */
export function answers(id) {
  return pager(ROWS, async (first) => {
    const { answers, total } = await get(`sessions/${id}/answers?after=${first}&limit=${ROWS}`);
    const cells = (/** @type {Json} */ answer, /** @type {number} */ index) => [
      count(first + index + 1),
      word(answer.word),
      value(answer.value),
    ];
    return {
      total,
      content: total
        ? table(["#", "Word", "Value"], answers.map(cells), "Answers")
        : note("There are no answers."),
    };
  });
}

/** @param {string} id */
export function observationTable(id) {
  return pager(ROWS, async (first) => {
    const { prefixes, suffixes, hankel } = await get(`sessions/${id}/table`);
    const cells = (/** @type {Json} */ prefix, /** @type {number} */ index) => [
      word(prefix),
      ...hankel[first + index].slice(0, COLUMNS).map(value),
    ];
    const rows = prefixes.slice(first, first + ROWS).map(cells);
    const about = suffixes.length
      ? "Each cell is the value of its row's prefix followed by its column's suffix."
      : "This learner keeps a tree of its answers. Each of these words leads to a state of its own.";
    const cut =
      suffixes.length > COLUMNS &&
      ` The first ${COLUMNS} of ${count(suffixes.length)} columns are shown.`;
    const whole = h(
      "div",
      { class: "stack" },
      note(about, cut),
      table(["Prefix", ...suffixes.slice(0, COLUMNS).map(word)], rows, "Observation table"),
    );
    return {
      total: prefixes.length,
      content: prefixes.length ? whole : note("The table is empty."),
    };
  });
}
