// The box that goes to a waypoint, an entity, an area or a position.

import { find, make, part } from "#page/dom";
import { announce } from "#page/panel";
import { areaName } from "#page/words";

/** @import { App } from "#page/app" */
/** @import { Scene, Subject, Vector } from "#page/types" */

/** @type {(scene: Scene) => Map<string, Subject>} */
function namesIn({ level, geometry }) {
  /** @type {Map<string, Subject>} */
  const names = new Map();
  level.areas.forEach((_, index) => names.set(areaName(level, index), { kind: "area", index }));
  geometry.bodies.forEach(({ name }, index) => name && names.set(name.toLowerCase(), { kind: "body", index }));
  return names;
}

/** @type {(app: App) => void} */
export function offerSearch(app) {
  const [box, names] = [find("search", HTMLInputElement), namesIn(app.scene)];
  part("names").replaceChildren(...[...names.keys()].sort().map((value) => make("option", { value })));
  part("search-form").onsubmit = (event) => {
    event.preventDefault();
    const text = box.value.trim().toLowerCase();
    const words = text.split(";")[0].split(/[\s,[\]]+/);
    const numbers = words.filter((word) => word && !word.startsWith("setpos")).map(Number);
    const isWaypoint = numbers.length === 1 && numbers[0] in app.scene.level.waypoints;
    /** @type {Subject | undefined} */
    const subject = isWaypoint
      ? { kind: "waypoint", index: numbers[0] }
      : (names.get(text) ?? names.get(text.replace(/^area-/, "")));
    if (subject) app.visit(subject);
    else if (numbers.length === 3 && numbers.every((it) => Math.abs(it) < 1e5))
      app.goTo(/** @type {Vector} */ (numbers));
    else return announce(`No waypoint, area or entity with a shape is called “${box.value}”.`, "fault");
    announce("");
    box.blur();
  };
}
