// The first view: the demos, and what is stored.

import { get } from "../api.js";
import { DEMOS, startDemo } from "../demos.js";
import { button, card, fillWith, form, h, note, row, submit } from "../dom.js";
import { count, KINDS } from "../notation.js";
import { badge, heading, nameOf } from "../parts/heading.js";
import { table } from "../parts/tables.js";

/** @import { Json } from "../api.js" */
/** @import { Child } from "../dom.js" */

/**
 * @param {"sessions" | "models"} what
 * @param {string[]} head
 * @param {(item: Json) => Child[]} cells
 */
async function list(what, head, cells) {
  const element = h("div", { class: "stack" });
  /** @type {Json[]} */
  const items = [];
  /** @returns {Promise<void>} */
  const more = (after = "") =>
    fillWith(element, async () => {
      const page = await get(`${what}?limit=15${after && `&after=${after}`}`);
      items.push(...page[what]);
      if (!items.length) return note(`There are no ${what} yet.`);
      const created = (/** @type {Json} */ item) =>
        new Date(item.created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const rows = items.map((item) => [...cells(item), created(item)]);
      return [
        table([...head, "Created"], rows, what),
        page.next && row(button("Show more", () => more(page.next))),
      ];
    });
  await more();
  return element;
}

/** @param {(typeof DEMOS)[0]} demo */
function demoCard(demo) {
  const start = async () => {
    location.hash = `#/sessions/${await startDemo(demo)}`;
    return null;
  };
  const run = submit("Run the demo");
  run.ariaLabel = `Run the demo: ${demo.name}`;
  return card(demo.name, note(demo.about), form(start, row(run)));
}

export async function homeView() {
  const [sessions, models] = await Promise.all([
    list(
      "sessions",
      ["Name", "Kind", "Status", "States", "Queries"],
      ({ id, spec, status, progress }) => [
        h("a", { href: `#/sessions/${id}` }, nameOf({ id, name: spec.name }, "Session")),
        KINDS[spec.kind],
        badge(status),
        count(progress.states),
        count(progress.membership_queries),
      ],
    ),
    list("models", ["Name", "Kind", "Evidence", "States"], (model) => [
      h("a", { href: `#/models/${model.id}` }, nameOf(model, "Model")),
      KINDS[model.kind],
      badge(model.evidence.verification),
      count(model.states),
    ]),
  ]);
  return [
    heading(
      "Find the automaton behind a black box",
      "Watch a demo, or start a session for your own system or data.",
      h("a", { class: "button primary", href: "#/new" }, "Start a session"),
    ),
    h("div", { class: "demos" }, DEMOS.map(demoCard)),
    card("Sessions", sessions),
    card("Models", models),
  ];
}
