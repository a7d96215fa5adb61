// The mark on what is selected.

import { colourOf, COLOURS, Drawing } from "#page/drawing";
import { pathOf } from "#page/level-layers";
import { wireOf } from "#page/map-layers";
import { cornersOf, polygon } from "#page/scene";
import { EYE } from "#page/standing";
import { add, axes, UP } from "#page/vector";

/** @import { Bodies } from "#page/bodies" */
/** @import { Scene, Subject, Vector } from "#page/types" */

/** @type {(points: Vector[]) => Drawing} */
export function rings(points) {
  const drawing = new Drawing({ showsThrough: true, lift: 14 });
  drawing.dots = points.map((at) => ({ at, colour: colourOf(COLOURS.chosen), radius: 9, shape: "ring" }));
  return drawing;
}

/** @type {(scene: Scene, bodies: Bodies, subject: Subject, position?: Vector) => Drawing} */
export function highlight({ level, geometry }, bodies, { kind, index }, position) {
  const drawing = rings(position ? [position] : []);
  const [pen, wash] = [{ colour: colourOf(COLOURS.chosen), width: 3, hasArrow: true }, colourOf(COLOURS.chosen, 0.3)];
  if (kind === "link") drawing.trace(pathOf(level, level.links[index]), pen);
  if (kind === "body") {
    drawing.fill(bodies.polygons(index), wash);
    for (const control of [...level.buttons, ...level.triggers]) {
      const wires = control.effects.map(({ device }) => [control, level.devices[device]]);
      const own = wires.filter((ends) => ends.some(({ entity }) => entity === geometry.bodies[index].entity));
      for (const [from, to] of own) drawing.trace(wireOf(from, to), pen);
    }
  }
  for (const patch of level.floor.filter(({ area }) => kind === "area" && area === index)) {
    drawing.fill([polygon(cornersOf(patch), [])], wash);
  }
  for (const { aim } of kind === "waypoint" ? level.waypoints[index].tags : []) {
    const eye = add(level.waypoints[index].position, UP, EYE * level.player.standing_height);
    if (aim) drawing.trace([eye, add(eye, axes([...aim, 0])[0], 96)], { ...pen, width: 1.5 });
  }
  return drawing;
}
