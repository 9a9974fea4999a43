// Starts a session from a form, or from a file of data.

import { parse, post } from "../api.js";
import { card, field, fillWith, form, h, note, row, select, submit } from "../dom.js";
import { alphabetText, counted, KINDS, readList } from "../notation.js";
import { heading } from "../parts/heading.js";

/** @import { Json } from "../api.js" */

/**
 * Leaves a number's digits as they are, and anything else for the service to refuse by name.
 * @param {HTMLInputElement} input
 */
function number({ value }) {
  const text = value.trim();
  return /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i.test(text)
    ? parse(`[${text}]`)[0]
    : text || undefined;
}

/** @param {Json} spec */
async function start(spec, suffix = "") {
  location.hash = `#/sessions/${(await post("sessions", spec)).id}${suffix}`;
  return null;
}

function sessionForm() {
  const name = h("input", { maxlength: 200 });
  const kind = select(Object.entries(KINDS));
  const type = select([
    ["integer", "Integers"],
    ["finite", "Names"],
    ["text", "Text"],
    ["real", "Reals"],
    ["vector", "Vectors of reals"],
  ]);
  const [min, max, symbols, modulus, tolerance, example, queries] = [
    "0",
    "255",
    "a b",
    "",
    "",
    "",
    "",
  ].map((value) => h("input", { value }));
  const weights = select([
    ["rational", "Exact fractions"],
    ["modular", "Integers modulo a prime"],
    ["real", "Floats"],
  ]);
  const teacher = select([
    ["membership", "A black box"],
    ["person", "I do, by hand"],
    ["full", "A program with verdicts"],
  ]);
  const effort = select([
    ["standard", "Standard"],
    ["quick", "Quick"],
    ["thorough", "Thorough"],
  ]);

  const isContinuous = () => type.value === "real" || type.value === "vector";
  const semiring = () => (isContinuous() ? "real" : weights.value);
  /** @type {[HTMLElement, () => boolean][]} */
  const fields = [
    [field("Kind of model", kind), () => true],
    [field("Symbols", type), () => true],
    [field("Names", symbols, "With blanks or commas between them."), () => type.value === "finite"],
    [
      field("Least", min, "For vectors, one for each channel."),
      () => type.value === "integer" || isContinuous(),
    ],
    [field("Greatest", max), () => type.value === "integer" || isContinuous()],
    [field("Values", weights), () => kind.value === "swfa" && !isContinuous()],
    [field("Prime", modulus), () => kind.value === "swfa" && semiring() === "modular"],
    [
      field("Tolerance", tolerance, "Optional: the error that an answer may have."),
      () => kind.value === "swfa" && semiring() === "real",
    ],
    [
      field("An example", example, "Optional: a string that matters, such as a valid one."),
      () => type.value === "text",
    ],
    [field("Who answers", teacher), () => true],
    [field("Testing", effort), () => teacher.value === "membership"],
    [field("Most queries", queries, "Optional."), () => true],
    [field("Label", name, "Optional."), () => true],
  ];
  const update = () => {
    if (kind.value !== "swfa" && (kind.value !== "dfa" || isContinuous())) type.value = "finite";
    for (const [element, applies] of fields) element.hidden = !applies();
  };
  update();

  const act = async () => {
    const end = (/** @type {HTMLInputElement} */ input) =>
      type.value === "vector" ? readList(input.value, false) : number(input);
    const extent =
      type.value === "finite"
        ? { symbols: readList(symbols.value, true) }
        : type.value !== "text" && { min: end(min), max: end(max) };
    const details = {
      modular: { modulus: number(modulus) },
      real: { tolerance: number(tolerance) },
    }[semiring()];
    const spec = {
      name: name.value || undefined,
      kind: kind.value,
      alphabet: { type: type.value, ...extent },
      weights: kind.value === "swfa" ? { type: semiring(), ...details } : undefined,
      teacher: teacher.value === "membership" ? "membership" : "full",
      examples: type.value === "text" && example.value ? [{ word: example.value }] : [],
      effort: effort.value,
      limits: { max_queries: number(queries) },
    };
    return start(spec, teacher.value === "person" ? "/teach" : "");
  };
  return form(
    act,
    h(
      "div",
      { class: "fields", change: update },
      fields.map(([element]) => element),
    ),
    row(submit("Start")),
  );
}

function fileForm() {
  /** @type {HTMLInputElement} */
  const picker = h("input", { type: "file", change: () => read(picker.files?.[0]) });
  const [inputs, output] = [0, 1].map(() => h("input", { change: () => read(file) }));
  const found = h("div", { class: "stack", "aria-live": "polite" });
  /** @type {File | undefined} */
  let file;

  /** @param {File | undefined} chosen */
  function read(chosen) {
    file = chosen;
    fillWith(found, async () => {
      if (!chosen) return null;
      const text = await chosen
        .arrayBuffer()
        .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
        .catch(() => Promise.reject(new Error(`${chosen.name} is not UTF-8 text.`)));
      const input_columns = inputs.value
        .split(",")
        .map((name) => name.trim())
        .filter(Boolean);
      const spec = await post("data", {
        name: chosen.name,
        text,
        input_columns,
        output_column: output.value.trim() || null,
      });
      const sizes = [
        ["examples", "example"],
        ["traces", "trace"],
        ["sample", "draw"],
      ].flatMap(([key, noun]) => (spec[key] ? counted(spec[key].length, noun) : []));
      const ask = h("button", {}, "Start from it, and attach a black box");
      return [
        h(
          "p",
          {},
          `${chosen.name} holds ${sizes.join(" and ")} over ${alphabetText(spec.alphabet)}. Model: ${KINDS[spec.kind]}.`,
        ),
        row(
          form(() => start(spec), submit("Fit a model")),
          !spec.sample && form(() => start({ ...spec, teacher: "membership" }), ask),
        ),
      ];
    });
  }

  const drag = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer?.files.length) {
      picker.files = event.dataTransfer.files;
      read(picker.files[0]);
    }
  };
  const zone = h(
    "label",
    { class: "drop", dragover: drag, dragleave: drag, drop: drag },
    "Drop a file here, or choose one",
    picker,
  );
  return [
    note("Measurements, draws or labelled words, as CSV, JSON Lines, PAutomaC or Abbadingo."),
    zone,
    h(
      "div",
      { class: "fields" },
      field("Input columns", inputs, "For measurements; with commas between them."),
      field("Output column", output),
    ),
    found,
  ];
}

export function newSessionView() {
  return [
    heading("New session", "The next page shows how to attach your black box."),
    h(
      "div",
      { class: "columns even" },
      card("Ask a black box", sessionForm()),
      card("Start from data", fileForm()),
    ),
  ];
}
