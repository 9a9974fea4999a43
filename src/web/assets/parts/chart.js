// Small charts in SVG.

import { fill, h, svg } from "../dom.js";
import { rounded } from "../notation.js";

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Series
 * @property {Point[]} points A point that is not finite breaks a line.
 * @property {"line" | "dots"} shape
 * @property {string} [name] For the legend.
 * @property {boolean} [isSecond] It gets the other colour.
 */

/**
 * @typedef {object} Axes
 * @property {string} title
 * @property {string} [across] The name of the horizontal axis.
 * @property {number[]} [borders] Dashed vertical lines.
 * @property {boolean} [isLogarithmic] The vertical values are powers of ten.
 * @property {boolean} [hasCounts] Ticks are whole numbers.
 * @property {number} [height]
 */

/**
 * Round values that span the numbers.
 * @param {number[]} numbers
 * @param {number} wanted
 * @param {number} finest
 */
function ticks(numbers, wanted, finest) {
  let [low, high] = [
    numbers.reduce((a, b) => Math.min(a, b)),
    numbers.reduce((a, b) => Math.max(a, b)),
  ];
  if (high - low <= 1e-9 * Math.abs(high)) {
    const margin = Math.max(1, Math.abs(high) / 10);
    [low, high] = [low === 0 ? 0 : low - margin, high + margin];
  }
  const rough = Math.max(finest, high / wanted - low / wanted);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  return {
    low,
    high,
    marks: Array.from({ length: last - first + 1 }, (_, k) => (first + k) * step),
  };
}

/**
 * @param {Series[]} series
 * @param {Axes} axes
 * @param {number} width
 */
function paint(
  series,
  { title, across, borders = [], isLogarithmic, hasCounts, height = 220 },
  width,
) {
  const isDrawn = (/** @type {Point} */ point) => point.every(Number.isFinite);
  const all = series.flatMap(({ points }) => points).filter(isDrawn);
  if (!all.length) return h("p", { class: "note" }, "There is nothing to plot.");
  const [left, right, top, bottom] = [58, width - 18, 12, height - (across ? 42 : 26)];
  const xs = ticks(
    all.map(([x]) => x),
    Math.max(2, width / 80),
    hasCounts || isLogarithmic ? 1 : 0,
  );
  const heights = all.flatMap(([, y]) => (isLogarithmic ? [Math.floor(y), Math.ceil(y)] : y));
  const ys = ticks(heights, height / 50, hasCounts || isLogarithmic ? 1 : 0);

  const toX = (/** @type {number} */ x) =>
    left + ((x - xs.low) / (xs.high - xs.low)) * (right - left);
  const toY = (/** @type {number} */ y) =>
    bottom - ((y - ys.low) / (ys.high - ys.low)) * (bottom - top);
  const drawn = series.flatMap(({ points, shape, isSecond }) => {
    const colour = isSecond ? "second" : "first";
    // A dot is a line of no length with round ends, so that thousands are still one element.
    const stroke = (/** @type {Point} */ point, /** @type {number} */ index) => {
      if (!isDrawn(point)) return "";
      const place = `${toX(point[0]).toFixed(1)} ${toY(point[1]).toFixed(1)}`;
      return shape === "dots" || !index || !isDrawn(points[index - 1])
        ? `M${place}h0`
        : `L${place}`;
    };
    const crowd = points.length > 200 ? "many" : "";
    return svg("path", { class: `${shape} ${colour} ${crowd}`, d: points.map(stroke).join("") });
  });
  const inside = borders.filter((x) => x > xs.low && x <= xs.high);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, height, role: "img", "aria-label": title },
    ys.marks.map((y) => [
      svg("path", { class: "grid", d: `M${left} ${toY(y)}H${right}` }),
      svg(
        "text",
        { x: left - 8, y: toY(y) + 4, "text-anchor": "end" },
        rounded(isLogarithmic ? 10 ** y : y),
      ),
    ]),
    xs.marks.map((x) =>
      svg("text", { x: toX(x), y: bottom + 18, "text-anchor": "middle" }, rounded(x)),
    ),
    across &&
      svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, across),
    inside.map((x) => svg("path", { class: "border", d: `M${toX(x)} ${top}V${bottom}` })),
    drawn,
  );
}

/**
 * It is painted at the width that it gets, so that its text keeps its size.
 * @param {Series[]} series
 * @param {Axes} axes
 */
export function chart(series, axes) {
  const area = h("div");
  area.style.height = `${axes.height ?? 220}px`;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width > 0) fill(area, paint(series, axes, contentRect.width));
  }).observe(area);
  const keys = series.map(
    ({ name, isSecond }) =>
      name && h("span", { class: `key ${isSecond ? "second" : "first"}` }, name),
  );
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, h("strong", {}, axes.title), keys),
    area,
  );
}
