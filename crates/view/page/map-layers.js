// The layers that come from the map: its collision and its entities.

import { colourOf, COLOURS, Drawing } from "#page/drawing";
import { polygonsOf } from "#page/scene";
import { arch, distance } from "#page/vector";
import { nameOf } from "#page/words";

/** @import { Bodies } from "#page/bodies" */
/** @import { Layer } from "#page/layers" */
/** @import { Body, Label, Level, Material, Scene, Vector } from "#page/types" */

/**
 * @typedef {object} Sort
 * @property {string} title
 * @property {string} colour
 * @property {number} opacity
 * @property {Material[]} materials
 * @property {boolean} [isOff]
 */

/** @satisfies {Record<string, Sort>} */
const SORTS = {
  wall: { title: "Walls and ground", colour: "#6f7a90", opacity: 1, materials: ["wall", "terrain"] },
  solid: { title: "Props and fixtures", colour: "#7d8a84", opacity: 1, materials: ["prop"] },
  glass: { title: "Glass and grates", colour: "#a9d4e0", opacity: 0.13, materials: ["glass"] },
  water: { title: "Water", colour: "#2d7fe0", opacity: 0.3, materials: ["water"] },
  ladder: { title: "Ladders", colour: "#3df07a", opacity: 0.3, materials: ["ladder"] },
  clip: { title: "Clips", colour: "#d957c8", opacity: 0.14, materials: ["clip"], isOff: true },
  trigger: { title: "Triggers", colour: "#f0c040", opacity: 0.14, materials: [], isOff: true },
  hazard: { title: "Hazards", colour: "#ff3b3b", opacity: 0.1, materials: [] },
  loose: { title: "Loose objects", colour: COLOURS.box, opacity: 1, materials: [] },
  door: { title: "Doors and buttons", colour: COLOURS.door, opacity: 1, materials: [] },
};

/** @type {(level: Level, body: Body) => keyof typeof SORTS} */
function sortOf(level, body) {
  const isDoor = [level.doors, level.buttons].some((list) => list.some((it) => it.entity === body.entity));
  return isDoor && ["solid", "glass"].includes(body.substance) ? "door" : body.substance;
}

/** @type {(scene: Scene, bodies: Bodies, sort: Sort, indices: number[]) => Drawing} */
function drawBodies({ level, geometry }, bodies, sort, indices) {
  const drawing = new Drawing({ lift: sort.opacity < 1 ? 1 : 0 });
  for (const index of indices) {
    const [body, polygons] = [geometry.bodies[index], bodies.polygons(index)];
    const isButton = level.buttons.some((button) => button.entity === body.entity);
    drawing.fill(polygons, colourOf(isButton ? COLOURS.wire : sort.colour, sort.opacity), { kind: "body", index });
    if (body.mesh.length === 0 && polygons.length === 0 && body.substance === "loose") {
      const look = { colour: colourOf(sort.colour, 0.7), radius: 2.5, shape: /** @type {const} */ ("square") };
      drawing.dots.push({ ...look, at: body.position, subject: { kind: "body", index } });
    }
  }
  return drawing;
}

/**
 * An arch tells a wire from a link.
 * @type {(from: Label, to: Label) => Vector[]}
 */
export const wireOf = ({ position: from }, { position: to }) =>
  arch(from, to, Math.min(distance(from, to), 1000) * 0.8, 16);

/** @type {(scene: Scene) => Drawing} */
function drawWiring({ level, geometry }) {
  const drawing = new Drawing({ showsThrough: true });
  for (const button of level.buttons) {
    const index = geometry.bodies.findIndex((body) => body.entity === button.entity);
    const subject = index < 0 ? undefined : { kind: /** @type {const} */ ("body"), index };
    drawing.dots.push({ at: button.position, colour: colourOf(COLOURS.wire), radius: 3.6, shape: "square", subject });
    drawing.captions.push({ at: button.position, text: nameOf(button), colour: COLOURS.wire });
    const devices = [...new Set(button.effects.map((effect) => level.devices[effect.device]))];
    // Buttons lock each other while a lift runs, which says nothing about the way.
    for (const device of devices.filter(({ kind }) => kind !== "button")) {
      drawing.trace(wireOf(button, device), { colour: colourOf(COLOURS.wire, 0.55), width: 1.1 });
    }
  }
  return drawing;
}

/** @type {(scene: Scene) => Layer} */
function missingProps({ geometry: { missingProps: props } }) {
  const [drawing, colour] = [new Drawing(), colourOf(COLOURS.warning)];
  drawing.dots = props.map(([, at], index) => ({
    at,
    colour,
    radius: 4,
    shape: "ring",
    subject: { kind: "missing", index },
  }));
  const title = "Props with no model";
  return { group: "Map", title, colour: COLOURS.warning, count: props.length, isOff: true, drawings: [drawing] };
}

/** @type {(scene: Scene, bodies: Bodies) => Layer[]} */
export function mapLayers(scene, bodies) {
  const sorts = scene.geometry.bodies.map((body) => sortOf(scene.level, body));
  /** @type {(entry: [string, Sort]) => Layer} */
  const layer = ([key, sort]) => {
    const own = [...sorts.keys()].filter((index) => sorts[index] === key);
    const movers = own.filter((index) => bodies.canMove(index));
    const resting = own.filter((index) => !bodies.canMove(index));
    const fixed = drawBodies(scene, bodies, sort, resting);
    for (const kind of sort.materials) {
      const colour = colourOf(kind === "terrain" ? "#6d7f78" : sort.colour, sort.opacity);
      fixed.fill(polygonsOf(scene.geometry.fixed[kind] ?? []), colour, { kind, index: 0 });
    }
    return {
      ...sort,
      group: "Map",
      count: sort.materials.length > 0 && fixed.faces.length + movers.length > 0 ? undefined : own.length,
      drawings: key === "door" ? [fixed, drawWiring(scene)] : [fixed],
      drawMovers: movers.length > 0 ? () => drawBodies(scene, bodies, sort, movers) : undefined,
    };
  };
  return [...Object.entries(SORTS).map(layer), missingProps(scene)];
}
