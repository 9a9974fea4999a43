// Shows the view that the address names.

import { onUnauthorized } from "./api.js";
import { field, fill, fillWith, h, note, submit } from "./dom.js";
import { homeView } from "./views/home.js";
import { modelView } from "./views/model.js";
import { newSessionView } from "./views/new-session.js";
import { sessionView } from "./views/session.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [, place, id = ""] = location.hash.split("/").map(encodeURIComponent);
  fill(main, note("Loading…"));
  await fillWith(main, async () => {
    if (place === "sessions" && /^\w+$/.test(id)) return sessionView(id, signal);
    if (place === "models" && /^\w+$/.test(id)) return modelView(id);
    return place === "new" ? newSessionView() : homeView();
  });
  document.title = `${main.querySelector("h1")?.textContent ?? "Error"} · swfa`;
}

/** @param {boolean} wasWrong */
function askForToken(wasWrong) {
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const dialog = h(
    "dialog",
    { "aria-label": "Token" },
    h(
      "form",
      { method: "dialog" },
      h("h2", {}, "This service needs its token"),
      wasWrong && h("p", { class: "fault", role: "alert" }, "That token was not accepted."),
      field("Token", input, "It is kept until this tab closes."),
      submit("Continue"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      if (!input.validity.valid) return dialog.showModal();
      dialog.remove();
      resolve(input.value.trim());
    });
  });
}

onUnauthorized(askForToken);
addEventListener("hashchange", async () => {
  await route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
route();
