// The area diagram, in place of the picture.

import { find, make, part } from "#page/dom";

/** @import { App } from "#page/app" */

/** @type {(app: App) => void} */
export function showDiagram(app) {
  const { diagram, level } = app.scene;
  const drawing = new DOMParser().parseFromString(diagram, "image/svg+xml").documentElement;
  for (const card of drawing.querySelectorAll("[data-area]")) {
    card.addEventListener("click", () => app.select({ kind: "area", index: Number(card.getAttribute("data-area")) }));
  }
  // A large diagram is scrolled once its text would be too small to read.
  drawing.style.minWidth = `${Number(drawing.getAttribute("width")) * 0.55}px`;
  part("diagram-drawing").replaceChildren(make("div", {}, drawing));
  const href = `data:image/svg+xml,${encodeURIComponent(diagram)}`;
  Object.assign(find("diagram-save", HTMLAnchorElement), { href, download: `${level.map}-areas.svg` });
}
