// The top of a view, and the labels that it shares with lists.

import { remove } from "../api.js";
import { form, h } from "../dom.js";

/** @import { Child } from "../dom.js" */

/** @param {string} status A session's status, or a model's verification. */
export function badge(status) {
  return h("span", { class: `badge ${status}` }, status);
}

/**
 * @param {Child} title
 * @param {Child} about
 * @param {Child[]} actions
 */
export function heading(title, about, ...actions) {
  const text = h("div", {}, h("h1", {}, title), h("p", { class: "note" }, about));
  return h("div", { class: "heading" }, text, h("div", { class: "row" }, ...actions));
}

/**
 * @param {string} path
 * @param {string} question
 */
export function deleter(path, question) {
  const act = async () => {
    if (!confirm(question)) return null;
    await remove(path);
    location.hash = "#/";
    return null;
  };
  return form(act, h("button", {}, "Delete"));
}

/**
 * @param {{id: string, name?: string | null}} item
 * @param {string} noun
 */
export function nameOf({ id, name }, noun) {
  return name || `${noun} ${id.slice(-6)}`;
}
