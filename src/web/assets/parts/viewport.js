// A drawing that can be zoomed and moved, by pointer or keyboard.

import { button, fill, h } from "../dom.js";

/** A drawing opens no smaller than this share of its natural size, and no larger than this. */
const [SMALLEST, LARGEST] = [0.45, 1.15];

/** @param {(state: number) => void} onState Called for a click on a state's name. */
export function viewport(onState) {
  const label = "The drawing. Arrow keys move it, plus and minus zoom, and 0 fits it.";
  const area = h("div", { class: "drawing", tabindex: 0, role: "group", "aria-label": label });
  const view = { x: 0, y: 0, scale: 1, isUntouched: true };
  const picture = () => area.querySelector("svg");
  const place = () =>
    picture()?.style.setProperty(
      "transform",
      `translate(${view.x}px, ${view.y}px) scale(${view.scale})`,
    );
  const fit = (smallest = 0) => {
    const [width, height] = [picture()?.width, picture()?.height].map(
      (side) => side?.baseVal.value ?? 1,
    );
    view.scale = Math.max(
      smallest,
      Math.min(LARGEST, area.clientWidth / width, area.clientHeight / height),
    );
    view.x = Math.max(0, (area.clientWidth - width * view.scale) / 2);
    view.y = (area.clientHeight - height * view.scale) / 2;
    view.isUntouched = true;
    place();
  };
  const move = (/** @type {number} */ right, /** @type {number} */ down) => {
    Object.assign(view, { x: view.x + right, y: view.y + down, isUntouched: false });
    place();
  };
  const zoom = (
    /** @type {number} */ wanted,
    x = area.clientWidth / 2,
    y = area.clientHeight / 2,
  ) => {
    const factor = Math.min(8, Math.max(0.02, view.scale * wanted)) / view.scale;
    view.scale *= factor;
    move((x - view.x) * (1 - factor), (y - view.y) * (1 - factor));
  };

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => move(60, 0),
    ArrowRight: () => move(-60, 0),
    ArrowUp: () => move(0, 60),
    ArrowDown: () => move(0, -60),
    "+": () => zoom(1.25),
    "=": () => zoom(1.25),
    "-": () => zoom(0.8),
    0: () => fit(),
  };
  area.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  area.addEventListener("wheel", (event) => {
    // The page scrolls past a drawing that was not clicked.
    if (!event.ctrlKey && document.activeElement !== area) return;
    event.preventDefault();
    const { left, top } = area.getBoundingClientRect();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.clientX - left, event.clientY - top);
  });
  area.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) return;
    area.setPointerCapture(event.pointerId);
    move(event.movementX, event.movementY);
  });
  area.addEventListener("click", ({ target }) => {
    const name = target instanceof SVGTextElement && /^q(\d+)$/.exec(target.textContent ?? "");
    if (name) onState(Number(name[1]));
  });
  new ResizeObserver(() => view.isUntouched && fit(SMALLEST)).observe(area);

  const controls = h(
    "div",
    { class: "zoom" },
    button("+", keys["+"], { "aria-label": "Zoom in" }),
    button("−", keys["-"], { "aria-label": "Zoom out" }),
    button("Fit", keys[0]),
  );
  return {
    element: h("div", { class: "viewport" }, area, controls),
    /** @param {string} source The service's SVG. The page's style sheet replaces its own. */
    show(source) {
      const bare = source.replace(/<style>[^<]*<\/style>/, "");
      fill(area, new DOMParser().parseFromString(bare, "image/svg+xml").documentElement);
      fit(SMALLEST);
    },
  };
}
