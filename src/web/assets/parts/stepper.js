// Steps through a session's hypotheses, each with the counterexample that ended it.

import { get } from "../api.js";
import { button, fill, fillWith, h, note, row } from "../dom.js";
import { count, counted, value, word } from "../notation.js";
import { automaton } from "./automaton.js";

/** @import { Json } from "../api.js" */
/** @import { Subject } from "./automaton.js" */

/**
 * @param {Json} step
 * @param {Json} session
 * @param {boolean} isLast
 */
function fate({ counterexample, answer, predicted }, session, isLast) {
  if (counterexample !== null) {
    const values = answer !== null &&
      predicted !== null && [
        ": it gives ",
        value(predicted),
        ", but the answer is ",
        value(answer),
      ];
    return h("p", { class: "fate refuted" }, "Refuted by ", word(counterexample), values, ".");
  }
  if (!isLast) return h("p", { class: "fate refuted" }, "Replaced after further answers.");
  const text = { running: "The current hypothesis.", done: "This is the model." }[
    String(session.status)
  ];
  return h(
    "p",
    { class: `fate ${session.status}` },
    text ?? "The best model when learning stopped.",
  );
}

/** @param {string} id */
export function stepper(id) {
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 1,
    "aria-label": "Hypothesis",
    input: () => go(slider.valueAsNumber),
  });
  const [place, verdict, body] = [h("span", { class: "place" }), h("div"), h("div")];
  const controls = row(
    button("Earlier", () => go(shown - 1)),
    slider,
    button("Later", () => go(shown + 1)),
    place,
  );
  controls.hidden = true;
  fill(verdict, note("There is no hypothesis yet."));
  /** @type {Json} */
  let state;
  /** @type {Subject} */
  let subject;
  /** @type {ReturnType<typeof automaton> | undefined} */
  let view;
  let [shown, isFollowing, isLoading, loaded] = [0, true, false, ""];

  /** @param {number} number */
  function go(number) {
    shown = Math.max(1, Math.min(number, state.hypotheses));
    isFollowing = shown === state.hypotheses;
    slider.max = state.hypotheses;
    slider.valueAsNumber = shown;
    fill(heading, `${count(shown)} of ${count(state.hypotheses)}`);
    load();
  }

  // One load at a time, so that a fast learner cannot flood the page.
  async function load() {
    const [number, { session, hypotheses }] = [shown, state];
    const isLast = number === hypotheses;
    // A session without a teacher numbers its hypotheses anew with each answer.
    const key = `${number} ${isLast && `${session.status} ${session.model_id}`}`;
    if (isLoading || key === loaded) return;
    [isLoading, loaded] = [true, key];
    await fillWith(verdict, async () => {
      const path = `sessions/${id}/hypotheses/${number}`;
      const step = await get(path);
      body.hidden = !step.hypothesis;
      if (
        step.hypothesis &&
        JSON.stringify([subject?.path, subject?.model]) !== JSON.stringify([path, step.hypothesis])
      ) {
        subject = {
          model: step.hypothesis,
          path,
          samples: async () => (await get(`sessions/${id}/guards`)).samples,
        };
        await view?.refresh();
        view ??= automaton(() => subject);
        if (!body.firstChild) fill(body, view.element);
      }
      fill(place, counted(step.states, "state"));
      return [
        fate(step, session, isLast),
        !step.hypothesis && note("This one was too large to keep."),
      ];
    });
    isLoading = false;
    load();
  }

  const heading = h("span");
  return {
    heading: ["Hypothesis ", heading],
    element: h("div", { class: "stack" }, controls, verdict, body),
    /** @param {Json} next */
    update(next) {
      state = next;
      controls.hidden = state.hypotheses === 0;
      if (state.hypotheses > 0) go(isFollowing ? state.hypotheses : shown);
    },
  };
}
