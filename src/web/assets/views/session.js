// A session, live.

import { get, post, watch } from "../api.js";
import { isDemo, runDemo } from "../demos.js";
import { card, fault, fill, fillWith, form, h, note } from "../dom.js";
import { alphabetText, count, KINDS, rounded } from "../notation.js";
import { attach } from "../parts/attach.js";
import { chart } from "../parts/chart.js";
import { answers, observationTable } from "../parts/facts.js";
import { badge, deleter, heading, nameOf } from "../parts/heading.js";
import { continuation, disputes, reviser } from "../parts/revision.js";
import { stepper } from "../parts/stepper.js";
import { table } from "../parts/tables.js";
import { tabs } from "../parts/tabs.js";
import { teacher } from "../parts/teacher.js";

/** @import { Json } from "../api.js" */
/** @import { Revise } from "../parts/revision.js" */
/** @import { Point } from "../parts/chart.js" */

/** @type {Record<string, string>} */
const PHASES = {
  computing: "Computing",
  asking: "Asking",
  testing: "Testing",
  judging: "Awaiting a verdict",
  idle: "Idle",
  ended: "Ended",
};

/** The answers and the table are read again at most this often, in milliseconds. */
const FACTS_INTERVAL = 1500;

/** @param {Json} session */
function figures({ phase, progress, pending, spec }) {
  const [isAsked, isRunning] = [spec.teacher !== "none", phase !== "ended"];
  const items = [
    ["Phase", PHASES[phase]],
    ["States", count(progress.states)],
    isAsked && ["Queries", count(progress.membership_queries + progress.repeats)],
    progress.outvoted > 0 && ["Outvoted", count(progress.outvoted)],
    spec.teacher === "full" && ["Verdicts", count(progress.equivalence_queries)],
    isAsked && isRunning && ["Open words", count(pending)],
    isRunning &&
      progress.held_out_error !== undefined && ["Held-out error", rounded(progress.held_out_error)],
  ];
  return items.map((item) => item && h("div", {}, h("dt", {}, item[0]), h("dd", {}, item[1])));
}

/** @param {Json} state */
function growth({ session, curve }) {
  const { states, membership_queries } = session.progress;
  /** @type {Point[]} */
  const corners = [
    [0, 0],
    ...curve.map((/** @type {Json} */ point) => [point.queries, point.states]),
    [membership_queries, states],
  ];
  const points = corners.flatMap(
    ([x, y], index) =>
      /** @type {Point[]} */ ([
        [x, corners[Math.max(0, index - 1)][1]],
        [x, y],
      ]),
  );
  return chart([{ points, shape: "line" }], {
    title: "States against queries",
    across: "queries",
    hasCounts: true,
    height: 190,
  });
}

/** @param {Json[]} workers */
function workerList(workers) {
  const cells = (/** @type {Json} */ { name, answers, holds, last_seen }) => [
    name ?? h("em", {}, "no name"),
    count(answers),
    count(holds),
    new Date(last_seen).toLocaleTimeString([], { hourCycle: "h23" }),
  ];
  return workers.length
    ? table(["Worker", "Answers", "Holds", "Seen"], workers.map(cells), "Workers")
    : note("No worker is attached.");
}

/**
 * @param {Json} session
 * @param {Revise} revise
 */
async function ending(session, revise) {
  const { status, detail, model_id } = session;
  if (status === "running") return null;
  const evidence = model_id && (await get(`models/${model_id}`).catch(() => null))?.evidence;
  const link =
    evidence && h("a", { class: "button primary", href: `#/models/${model_id}` }, "Open the model");
  // The lines after the first quote a conflict, which has a table here.
  const summary = (evidence?.summary ?? detail ?? "Its model was deleted.").split("\n")[0];
  const banner = h("div", { class: `banner ${status}` }, h("p", {}, summary), link);
  return h("div", { class: "stack wide" }, banner, continuation(session, revise));
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function sessionView(id, signal) {
  const session = await get(`sessions/${id}`);
  const { spec } = session;
  const [status, trouble, result, curve, workers] = [
    h("span"),
    h("div"),
    h("div", { role: "status" }),
    h("div"),
    h("div"),
  ];
  const numbers = h("dl", { class: "figures" });
  const hypotheses = stepper(id);
  const revise = reviser(id, () => follow());
  const facts = tabs("What the session knows", {
    Answers: () => answers(id),
    "Observation table": () => observationTable(id),
    Disputes: () => disputes(id, revise),
  });
  const cancel = form(
    () => post(`sessions/${id}/cancel`, {}).then(() => null),
    h("button", {}, "Stop"),
  );
  const isPassive = spec.teacher === "none";
  const isOpen = !isPassive && !spec.teacher_model && !isDemo(id);
  const person = teacher(session, signal, () => follow());
  const [teaching, attaching] = [
    card("Be the teacher", person.element),
    card("Attach a black box", attach(session)),
  ];
  const isTaughtByHand = location.hash.endsWith("/teach");
  let [isWatching, lastEnding, factsDue] = [false, "", 0];

  /** @param {Json} state */
  function show(state) {
    const { session } = state;
    const isRunning = session.status === "running";
    fill(status, badge(session.status));
    fill(numbers, figures(session));
    fill(curve, session.progress.membership_queries > 0 && growth(state));
    fill(workers, workerList(state.workers));
    hypotheses.update(state);
    cancel.hidden = !isRunning;
    attaching.hidden = !isOpen || !isRunning || isTaughtByHand;
    teaching.hidden = isPassive ? spec.kind === "swfa" : !isOpen || !isRunning;
    if (lastEnding !== `${session.status} ${session.model_id}`)
      fillWith(result, () => ending(session, revise));
    lastEnding = `${session.status} ${session.model_id}`;
    if (!factsDue)
      factsDue = setTimeout(
        () => {
          factsDue = 0;
          // Not from under somebody who has opened an exact value.
          if (!signal.aborted && !facts.element.querySelector(".exact[aria-expanded=true]"))
            facts.refresh();
        },
        isRunning ? FACTS_INTERVAL : 0,
      );
    if (isRunning) runDemo(id).catch((error) => fill(trouble, fault(error)));
  }

  async function follow() {
    if (isWatching) return;
    isWatching = true;
    try {
      for await (const state of watch(id, signal)) {
        fill(trouble, !state && fault("The connection is lost. Trying again…"));
        if (state) show(state);
      }
    } catch (error) {
      fill(trouble, fault(error));
    }
    isWatching = false;
  }

  for (const element of [cancel, teaching, attaching]) element.hidden = true;
  follow();
  if (isTaughtByHand && session.status === "running") {
    teaching.hidden = false;
    person.start();
  }
  const weights = spec.weights ? `, with ${spec.weights.type} weights` : "";
  return [
    heading(
      [nameOf({ id, name: spec.name }, "Session"), " ", status],
      `${KINDS[spec.kind]} over ${alphabetText(spec.alphabet)}${weights}`,
      cancel,
      deleter(`sessions/${id}`, "Delete this session and all its answers? Its model stays."),
    ),
    trouble,
    result,
    attaching,
    h(
      "div",
      { class: "columns live" },
      h(
        "div",
        { class: "stack wide" },
        card(hypotheses.heading, hypotheses.element),
        card("What it knows", facts.element),
      ),
      h(
        "div",
        { class: "stack wide" },
        teaching,
        card("Progress", numbers, !isPassive && curve),
        !isPassive && !spec.teacher_model && card("Workers", workers),
      ),
    ),
  ];
}
