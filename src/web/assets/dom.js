// Builds elements. A string only ever becomes a text node, so no name or symbol is markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
function nodes(children) {
  const present = children.flat(3).filter((child) => child || child === 0);
  return present.map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of its name.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** @param {unknown} error */
export function fault(error) {
  const text = error instanceof Error ? error.message : String(error);
  // A form has no use for the path into its request.
  return h(
    "p",
    { class: "fault", role: "alert" },
    text.replace(/^(answers|verdict|words)[\w.[\]]*: /, "").replace(/^(has|is|must) /, "It $1 "),
  );
}

/** @param {Child[]} children */
export function note(...children) {
  return h("p", { class: "note" }, ...children);
}

/** @type {WeakMap<Element, symbol>} */
const latestLoad = new WeakMap();

/**
 * Fills an element with what `load` gives, or with its error. A later load wins over a slow one.
 * @param {Element} element
 * @param {() => Promise<Child>} load
 */
export async function fillWith(element, load) {
  const turn = Symbol();
  latestLoad.set(element, turn);
  const content = await load().catch(fault);
  if (latestLoad.get(element) === turn) fill(element, content);
}

/**
 * @param {Child} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/**
 * @param {string} text
 * @param {() => unknown} click
 * @param {Attributes} [attributes]
 */
export function button(text, click, attributes = {}) {
  return h("button", { type: "button", click, ...attributes }, text);
}

/**
 * @param {string} label
 * @param {Element} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  const named = h("label", {}, h("span", {}, label), control);
  return h("div", { class: "field" }, named, hint && h("small", {}, hint));
}

/**
 * @param {[string, string][]} options Each value with its text.
 * @param {Attributes} [attributes]
 */
export function select(options, attributes = {}) {
  const option = (/** @type {[string, string]} */ [value, text]) => h("option", { value }, text);
  return h("select", attributes, options.map(option));
}

/**
 * A form that shows what `act` returns or throws.
 * @param {() => Promise<Child>} act
 * @param {Child[]} children
 */
export function form(act, ...children) {
  const result = h("div", { class: "result", "aria-live": "polite" });
  let isBusy = false;
  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await fillWith(result, act);
    isBusy = false;
  };
  return h("form", { submit }, ...children, result);
}

/** @param {string} text */
export function submit(text) {
  return h("button", { class: "primary" }, text);
}

/** @param {Child[]} children */
export function row(...children) {
  return h("div", { class: "row" }, ...children);
}
