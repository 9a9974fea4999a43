// Demos: a stored model is the target, and this page passes questions and answers between it and
// a session, slowly enough to watch.

import { pause, post } from "./api.js";

/** @import { Json } from "./api.js" */

const VENDING_MACHINE = `digraph {
  idle -> half [label="coin/wait"]; idle -> idle [label="press/no"]; idle -> idle [label="undo/no"];
  half -> paid [label="coin/wait"]; half -> half [label="press/no"]; half -> idle [label="undo/refund"];
  paid -> extra [label="coin/wait"]; paid -> brewing [label="press/no"]; paid -> idle [label="undo/refund"];
  extra -> jammed [label="coin/wait"]; extra -> half [label="press/cocoa"]; extra -> idle [label="undo/refund"];
  brewing -> brewing [label="coin/wait"]; brewing -> idle [label="press/tea"]; brewing -> idle [label="undo/refund"];
  jammed -> jammed [label="coin/wait"]; jammed -> jammed [label="press/no"]; jammed -> jammed [label="undo/no"];
}`;

/** @type {{name: string, about: string, target: Json}[]} */
export const DEMOS = [
  {
    name: "A weighted target",
    about: "A fare: each trip costs its length, up to 50. Two rare rules are hidden in it.",
    target: {
      expression: ".* [x < 50: x, else: 50] .* - 10 .* [x = 99] [x = 99] .* + 3 [x = 77] .*",
      alphabet: { type: "integer", min: 0, max: 200 },
    },
  },

  {
    name: "A protocol",
    about: "A vending machine that takes coins, brews, refunds, and jams if it is overfed.",
    target: { dot: VENDING_MACHINE },
  },
  {
    name: "A regex",
    about: "A time of day, found character by character from all of Unicode.",
    target: { regex: "([01][0-9]|2[0-3]):[0-5][0-9]" },
  },
];

const PAUSE = 1300;

/** @type {Set<string>} */
const running = new Set();

/** @param {(typeof DEMOS)[0]} demo */
function storeTarget({ name, target }) {
  return post("models", { ...target, name: `Demo target: ${name.toLowerCase()}` });
}

/** @param {(typeof DEMOS)[0]} demo */
export async function startDemo(demo) {
  const { id: target, model } = await storeTarget(demo);
  const { kind, alphabet } = model;
  const spec = {
    kind,
    alphabet,
    teacher: "full",
    name: `Demo: ${demo.name.toLowerCase()}`,
    seed: 1,
  };
  const { id } = await post("sessions", spec);
  localStorage.setItem(`swfa.demo.${id}`, target);
  return id;
}

/** @param {string} id */
export function isDemo(id) {
  return localStorage.getItem(`swfa.demo.${id}`) !== null;
}

/**
 * Teaches a demo that this browser started, until it ends.
 * @param {string} id
 */
export async function runDemo(id) {
  const target = localStorage.getItem(`swfa.demo.${id}`);
  if (!target || running.has(id)) return;
  running.add(id);
  try {
    for (let message = {}; ; ) {
      const reply = await post(`sessions/${id}/exchange`, { ...message, worker: "demo" });
      const { type, words, hypothesis, hypothesis_id } = reply;
      if (type === "done" || type === "halted") break;
      message = {};
      if (type === "membership") {
        const { values } = await post(`models/${target}/evaluate`, { words });
        const answer = (/** @type {Json} */ value, /** @type {number} */ index) => ({
          word: words[index],
          value,
        });
        message = { answers: values.map(answer) };
      } else if (type === "equivalence") {
        const verdict = await post(`models/${target}/equivalence`, { hypothesis });
        message = { verdict: { ...verdict, hypothesis_id } };
        await pause(PAUSE);
      }
    }
    localStorage.removeItem(`swfa.demo.${id}`);
  } finally {
    running.delete(id);
  }
}
