// Tables, and ways through long lists.

import { button, fill, fillWith, h, row } from "../dom.js";
import { count } from "../notation.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {Child[]} head
 * @param {Child[][]} rows
 * @param {string} label
 */
export function table(head, rows, label) {
  const cells = (/** @type {Child[]} */ cells) => cells.map((cell) => h("td", {}, cell));
  const titles = head.map((title) => h("th", { scope: "col" }, title));
  const body = rows.map((each) => h("tr", {}, cells(each)));
  const whole = h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, body));
  return h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, whole);
}

/**
 * Shows `size` items at a time. `show` gives those from `first` on, and how many there are in all.
 * @param {number} size
 * @param {(first: number) => Promise<{content: Child, total: number}>} show
 */
export function pager(size, show) {
  const [content, place] = [h("div"), h("span", { class: "note" })];
  let [first, total] = [0, 0];
  const refresh = () =>
    fillWith(content, async () => {
      const page = await show(first);
      total = page.total;
      controls.hidden = total <= size;
      fill(
        place,
        `${count(first + 1)} to ${count(Math.min(first + size, total))} of ${count(total)}`,
      );
      return page.content;
    });
  const move = (/** @type {string} */ text, /** @type {number} */ pages) =>
    button(text, () => {
      first = Math.max(0, Math.min(first + pages * size, (Math.ceil(total / size) - 1) * size));
      refresh();
    });
  const controls = row(
    move("First", -Infinity),
    move("Previous", -1),
    move("Next", 1),
    move("Last", Infinity),
    place,
  );
  controls.hidden = true;
  refresh();
  return { element: h("div", { class: "stack" }, content, controls), refresh };
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} size
 * @param {(some: T[]) => Child} show
 */
export function pagesOf(items, size, show) {
  const page = async (/** @type {number} */ first) => ({
    content: show(items.slice(first, first + size)),
    total: items.length,
  });
  return pager(size, page).element;
}
