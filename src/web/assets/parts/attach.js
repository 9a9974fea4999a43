// What to paste so that a black box answers a session.

import { hasToken, SERVER } from "../api.js";
import { button, h, note } from "../dom.js";
import { tabs } from "./tabs.js";

/** @import { Json } from "../api.js" */

/**
 * @param {string} about
 * @param {string} text
 */
function snippet(about, text) {
  const code = h("pre", { tabindex: 0 }, text);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    // Only a secure page has a clipboard. Elsewhere the text is at least selected.
    await navigator.clipboard?.writeText(text);
    if (navigator.clipboard) copy.textContent = "Copied";
  });
  const token = hasToken() && " Set SWFA_TOKEN first.";
  const element = h(
    "div",
    { class: "stack" },
    code,
    h("div", { class: "row spread" }, note(about, token), copy),
  );
  return () => ({ element, refresh() {} });
}

/** @param {Json} session */
export function attach({ id, spec }) {
  const quoted = /^[\w:/.-]+$/.test(SERVER) ? SERVER : `'${SERVER.replaceAll("'", "'\\''")}'`;
  const result =
    { swfa: "a number", dfa: "True or False" }[String(spec.kind)] ?? "a list of outputs";
  const isJudged = spec.teacher === "full";
  const python = [
    "import swfa\n",
    `def black_box(word):\n    ...  # return ${result}\n`,
    ...(isJudged
      ? ["def judge(hypothesis):\n    ...  # return a word that it gets wrong, or None\n"]
      : []),
    `model = swfa.learn(black_box, session="${id}", server=${JSON.stringify(SERVER)}${isJudged ? ", judge=judge" : ""})`,
  ];
  const header = hasToken() ? ` -H "Authorization: Bearer $SWFA_TOKEN"` : "";
  return tabs("Ways to attach a black box", {
    Command:
      !isJudged &&
      snippet(
        "The program reads one JSON word per line, and prints its value.",
        `swfa learn --server ${quoted} --session ${id} -- ./your-program`,
      ),
    Python: snippet("It needs the package in clients/python.", python.join("\n")),
    HTTP: snippet(
      'The reply has the words. Send {"answers": [{"word": …, "value": …}]} the same way.',
      `curl${header} -d '{}' ${quoted}/v1/sessions/${id}/exchange`,
    ),
  }).element;
}
