// How well a model with real weights fits.

import { get, Problem } from "../api.js";
import { card, fillWith, h, note } from "../dom.js";
import { chart } from "./chart.js";

/** @import { Json } from "../api.js" */
/** @import { Point } from "./chart.js" */

/** @param {{over: string, steps: number[], measured: number[], modelled: number[]}} comparison */
function comparisonChart({ over, steps, measured, modelled }) {
  const zip = (/** @type {number[]} */ xs, /** @type {number[]} */ ys) =>
    xs.map((x, k) => /** @type {Point} */ ([x, ys[k]]));
  if (over === "steps") {
    return chart(
      [
        { points: zip(steps, measured), shape: "line", name: "measured" },
        { points: zip(steps, modelled), shape: "line", name: "simulated", isSecond: true },
      ],
      { title: "Measured against simulated output", across: "step", height: 260 },
    );
  }
  const ends = [Math.min(...measured), Math.max(...measured)];
  const quantity =
    over === "draws" ? "log₁₀ of each common word's probability" : "each word's value";
  return chart(
    [
      { points: zip(ends, ends), shape: "line", name: "a perfect fit", isSecond: true },
      { points: zip(measured, modelled), shape: "dots" },
    ],
    { title: `Modelled against measured: ${quantity}`, across: "measured", height: 260 },
  );
}

/** @param {Json} evidence */
export function fitCard({ fit, session_id }) {
  const comparison = h("div");
  fillWith(comparison, () =>
    get(`sessions/${session_id}/comparison`).then(comparisonChart, (error) => {
      if (error instanceof Problem && error.status === 404)
        return note("Its session, and so its data, is gone.");
      throw error;
    }),
  );
  /** @type {Point[]} */
  const points = fit.singular_values.map((/** @type {number} */ value, /** @type {number} */ k) => [
    k + 1,
    Math.log10(value),
  ]);
  const spectrum = chart(
    [
      { points, shape: "line" },
      { points, shape: "dots" },
    ],
    { title: "Singular values", across: "state", isLogarithmic: true, height: 260 },
  );
  return card("The fit", h("div", { class: "columns" }, comparison, spectrum));
}
