// Tabs whose panels load when they are first opened.

import { button, fill, h } from "../dom.js";

/** @typedef {{element: HTMLElement, refresh: () => unknown}} Panel */

/**
 * @param {string} label
 * @param {Record<string, (() => Panel) | false>} makers By title. False leaves a tab out.
 */
export function tabs(label, makers) {
  const entries = Object.entries(makers).flatMap(([title, make]) =>
    make ? [{ title, make }] : [],
  );
  const panel = h("div", { role: "tabpanel" });
  /** @type {Panel[]} */
  const panels = [];
  let current = 0;
  const open = (/** @type {number} */ index) => {
    current = index;
    buttons.forEach((tab, place) => {
      tab.ariaSelected = String(place === index);
      tab.tabIndex = place === index ? 0 : -1;
    });
    panels[index]?.refresh();
    panels[index] ??= entries[index].make();
    panel.ariaLabel = entries[index].title;
    fill(panel, panels[index].element);
  };
  const buttons = entries.map(({ title }, index) =>
    button(title, () => open(index), { role: "tab" }),
  );
  const keydown = (/** @type {KeyboardEvent} */ { key }) => {
    const step = { ArrowLeft: entries.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    open((current + step) % entries.length);
    buttons[current].focus();
  };
  const list = h("div", { role: "tablist", "aria-label": label, keydown }, buttons);
  open(0);
  return {
    element: h("div", { class: "stack" }, list, panel),
    refresh: () => panels[current].refresh(),
  };
}
