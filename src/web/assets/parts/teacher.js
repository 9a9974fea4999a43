// A person answers a session's questions.

import { post } from "../api.js";
import {
  button,
  fault,
  field,
  fill,
  fillWith,
  form,
  h,
  note,
  row,
  select,
  submit,
} from "../dom.js";
import { readList, readWord, word, wordHint } from "../notation.js";

/** @import { Json } from "../api.js" */
/** @import { Child } from "../dom.js" */

const WORDS_AT_ONCE = 5;

/** @type {Record<string, string>} */
const HINTS = {
  swfa: "Give each word's value, such as 3, -1/2 or 0.75.",
  dfa: "Say whether each word is accepted.",
  mealy: "Give one output for each input, with blanks between them.",
  moore: "Give the initial output and one for each input, with blanks between them.",
  transducer: "Give all outputs, with blanks between them, or ε for none.",
};

/**
 * @param {Json} session
 * @param {AbortSignal} signal
 * @param {() => void} onAnswer
 */
export function teacher({ id, spec }, signal, onAnswer) {
  const element = h("div", { class: "stack" });
  const worker = `person ${Math.random().toString(36).slice(2, 6)}`;
  const exchange = (/** @type {Json} */ message) =>
    post(
      `sessions/${id}/exchange`,
      { worker, limit: WORDS_AT_ONCE, wait_ms: 2000, ...message },
      signal,
    );
  // Other workers need not wait for the lease to end.
  signal.addEventListener(
    "abort",
    () =>
      element.isConnected && post(`sessions/${id}/exchange`, { worker, limit: 0 }).catch(() => {}),
  );

  /** @param {Json} reply */
  async function proceed(reply) {
    // The focus may be in this card, or on nothing smaller than the view.
    const focused = document.activeElement;
    const hadFocus =
      element.contains(focused) || focused?.matches("body, main") || !element.isConnected;

    await fillWith(element, async () => {
      while (reply.type === "wait") {
        fill(element, note("Waiting for the next question…"));
        reply = await exchange({});
      }
      const words = reply.words ?? reply.questions;
      if (words) return membership(words, reply.repeat);
      return reply.type === "equivalence" ? equivalence(reply) : note("Nothing is left to ask.");
    });
    if (hadFocus)
      /** @type {HTMLElement | null} */ (element.querySelector("input, select"))?.focus({
        preventScroll: true,
      });
  }

  /** @param {Json} message */
  async function send(message) {
    const reply = await exchange(message);
    onAnswer();
    proceed(reply);
    return null;
  }

  /**
   * @param {Json[]} words
   * @param {boolean} [isRepeat]
   */
  function membership(words, isRepeat) {
    const questions = words.map((asked) => {
      const choices = /** @type {[string, string][]} */ ([
        ["", "…"],
        ["true", "yes"],
        ["false", "no"],
      ]);
      const input =
        spec.kind === "dfa"
          ? select(choices)
          : h("input", { autocomplete: "off", spellcheck: "false" });
      return { asked, input, message: h("div") };
    });
    /** @type {(question: (typeof questions)[0], error: unknown) => null} */
    const blame = ({ input, message }, error) => {
      input.ariaInvalid = "true";
      input.focus();
      fill(message, fault(error));
      return null;
    };
    const act = async () => {
      for (const { input, message } of questions) {
        input.ariaInvalid = null;
        fill(message);
      }
      const isSilent = (/** @type {Json} */ asked) => spec.kind === "mealy" && asked.length === 0;
      const given = questions.filter(({ asked, input }) => input.value.trim() || isSilent(asked));
      if (!given.length) return blame(questions[0], "Answer at least one word.");
      const answers = [];
      for (const question of given) {
        const text = question.input.value.trim();
        try {
          answers.push({
            word: question.asked,
            value: spec.kind === "swfa" || spec.kind === "dfa" ? text : readList(text, true),
          });
        } catch (error) {
          return blame(question, error);
        }
      }
      return send({ answers }).catch((error) => {
        const index = /^answers\[(\d+)\]/.exec(error.field ?? "")?.[1];
        return index ? blame(given[Number(index)], error) : Promise.reject(error);
      });
    };
    const lines = questions.map(({ asked, input, message }) =>
      h("div", {}, h("label", { class: "question" }, word(asked), input), message),
    );
    return form(
      act,
      isRepeat && note("Much depends on these answers, so please give them once more."),
      note(HINTS[spec.kind], " What you leave empty is asked again."),
      lines,
      row(submit("Send answers")),
    );
  }

  /**
   * @param {Json} query
   * @returns {Child}
   */
  function equivalence({ hypothesis_id, detail }) {
    const input = h("input", { autocomplete: "off", spellcheck: "false" });
    const refute = async () =>
      send({
        verdict: {
          hypothesis_id,
          equivalent: false,
          counterexample: readWord(input.value, spec.alphabet),
        },
      });
    const accept = () => send({ verdict: { hypothesis_id, equivalent: true } });
    return [
      h("p", {}, "Is the current hypothesis right?"),
      detail && fault(detail),
      form(
        refute,
        field("A word that it gets wrong", input, wordHint(spec.alphabet)),
        row(submit("Send counterexample")),
      ),
      form(accept, row(h("button", {}, "Yes, it is right"))),
    ];
  }

  const start = () => proceed({ type: "wait" });
  fill(element, row(button("Answer the questions myself", start)));
  return { element, start };
}
