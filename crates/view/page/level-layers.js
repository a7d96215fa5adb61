// The layers that come from the level, its check, its edits and an imported graph.

import { colourOf, COLOURS, Drawing } from "#page/drawing";
import { cornersOf, cuboid, polygon } from "#page/scene";
import { add, arch, distance, flatDistance, least, middle, scale, UP } from "#page/vector";
import { areaName } from "#page/words";

/** @import { Layer } from "#page/layers" */
/** @import { Edit, Finding, Level, Link, Scene, Subject, Vector } from "#page/types" */

const ARC_STEPS = 7;
/**
 * From a place to the head of its pin. It leans, so that a waypoint under it can be picked from above.
 * @type {Vector}
 */
const PIN = [14, 14, 32];

/**
 * A sketch of a move's path. The level does not have the real one.
 * @type {(level: Level, link: Link) => Vector[]}
 */
export function pathOf(level, { from, to, kind, via, take_off: takeOff }) {
  const [start, end] = [level.waypoints[from].position, level.waypoints[to].position];
  if (kind === "teleport") return via ? [start, via, end] : [start, end];
  if (!["jump", "crouch-jump", "drop", "push", "climb"].includes(kind)) return [start, end];
  const ledge = takeOff ?? via ?? start;
  const bulge = Math.abs(end[2] - ledge[2]) + (kind === "drop" ? 0 : 60 + flatDistance(ledge, end) / 4);
  const arc = arch(ledge, end, bulge, ARC_STEPS);
  return ledge === start ? arc : [start, ...arc];
}

/** @type {(level: Level, area: number) => Vector[]} */
export const positionsIn = (level, area) => level.waypoints.filter((it) => it.area === area).map((it) => it.position);

/** @type {(level: Level, area: number) => Vector} */
export function centreOf(level, area) {
  const positions = positionsIn(level, area);
  const centre = middle(positions);
  return least(positions, (position) => distance(position, centre)) ?? centre;
}

/** @type {(finding: Finding) => string} */
export const colourOfFinding = (finding) => COLOURS[finding.waived_because === undefined ? finding.severity : "note"];

/** @type {(edit: Edit) => string} */
export const colourOfEdit = ({ misfit }) => COLOURS[!misfit ? "edit" : misfit.isIdle ? "note" : "warning"];

/** @type {(edit: Edit) => boolean} */
export const isRegion = ({ words, places }) => words.startsWith("keep-out") && places.length === 2;

/** @type {(scene: Scene) => Layer} */
function areas({ level, palette }) {
  const drawing = new Drawing({ lift: 12 });
  for (const patch of level.floor) {
    const tint = scale(palette.tints[patch.area], 0.56);
    drawing.fill([polygon(cornersOf(patch), [])], [...tint, 0.5], { kind: "area", index: patch.area });
  }
  const sizes = level.areas.map((_, area) => positionsIn(level, area).length);
  for (const area of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    drawing.captions.push({ at: centreOf(level, area), text: areaName(level, area), colour: COLOURS.text });
  }
  return { group: "Level", title: "Areas", colour: "#6892e7", count: level.areas.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer} */
function waypoints({ level, palette }) {
  const drawing = new Drawing();
  drawing.dots = level.waypoints.map(({ position }, index) => {
    const { colour, radius } = palette.markers[palette.markerOf[index]];
    return { at: position, place: position, colour: colourOf(colour), radius, subject: { kind: "waypoint", index } };
  });
  return { group: "Level", title: "Waypoints", colour: COLOURS.text, count: drawing.dots.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer[]} */
function links({ level, palette }) {
  const kinds = new Map(level.links.map(({ from, to, kind }) => [`${from} ${to}`, kind]));
  const layers = Object.entries(palette.links).map(([kind, colour]) => {
    const drawing = new Drawing();
    const own = [...level.links.entries()].filter(([, link]) => link.kind === kind);
    for (const [index, link] of own) {
      const [path, hasArrow] = [pathOf(level, link), kinds.get(`${link.to} ${link.from}`) !== kind];
      if (!hasArrow && link.from > link.to) continue;
      const look =
        kind === "walk" ? { colour: colourOf(colour, 0.62), width: 1.2 } : { colour: colourOf(colour), width: 1.7 };
      drawing.trace(path, { ...look, hasArrow, isDashed: Boolean(link.needs), subject: { kind: "link", index } });
    }
    return { group: "Links", title: kind, colour, count: own.length, drawings: [drawing] };
  });
  return layers.sort((a, b) => b.count - a.count);
}

/** @type {(scene: Scene) => Layer} */
function findings(scene) {
  const drawing = new Drawing({ showsThrough: true });
  for (const [index, finding] of scene.findings.entries()) {
    const [at, colour] = [add(finding.position, PIN, 1.3), colourOfFinding(finding)];
    drawing.trace([finding.position, at], { colour: colourOf(colour), width: 1.5 });
    drawing.dots.push({
      at,
      place: finding.position,
      colour: colourOf(colour),
      radius: 7,
      shape: "diamond",
      subject: { kind: "finding", index },
    });
    if (colour !== COLOURS.note) drawing.captions.push({ at, text: finding.code, colour });
  }
  return { group: "Level", title: "Findings", colour: COLOURS.error, count: drawing.dots.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer} */
function edits(scene) {
  const drawing = new Drawing({ showsThrough: true, lift: 1 });
  for (const [index, edit] of scene.edits.entries()) {
    /** @type {Subject} */
    const subject = { kind: "edit", index };
    const [colour, pins] = [colourOf(colourOfEdit(edit)), edit.places.map((at) => add(at, PIN))];
    if (isRegion(edit)) {
      drawing.fill(cuboid(edit.places[0], edit.places[1]), colourOf(colourOfEdit(edit), 0.2), subject);
      continue;
    }
    pins.forEach((pin, end) => drawing.trace([edit.places[end], pin], { colour, width: 1.2 }));
    drawing.dots.push(...pins.map((at, end) => ({ at, place: edit.places[end], colour, radius: 3, subject })));
    drawing.trace(pins, { colour, width: 1.2, isDashed: true, hasArrow: true });
  }
  return { group: "Level", title: "Edits", colour: COLOURS.edit, count: scene.edits.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer[]} */
function imported({ graph }) {
  if (!graph) return [];
  const [drawing, colour] = [new Drawing({ lift: 14 }), colourOf(COLOURS.graph)];
  const pairs = new Set(graph.edges.map(({ ends }) => ends.join()));
  const points = graph.nodes.map(({ feet }) => add(feet, UP, 6));
  drawing.dots = points.map((at, index) => ({
    at,
    place: graph.nodes[index].feet,
    colour,
    radius: 3.6,
    shape: "diamond",
    subject: { kind: "node", index },
  }));
  for (const [index, { ends }] of graph.edges.entries()) {
    const hasArrow = !pairs.has(ends.toReversed().join());
    if (!hasArrow && ends[0] > ends[1]) continue;
    drawing.trace([points[ends[0]], points[ends[1]]], {
      colour,
      width: 1.2,
      hasArrow,
      subject: { kind: "edge", index },
    });
  }
  const rectangles = graph.areas.map((corners) => polygon(corners.toReversed()));
  drawing.fill(rectangles, colourOf(COLOURS.graph, 0.14));
  return [{ group: "Imported", title: graph.name, colour: COLOURS.graph, count: points.length, drawings: [drawing] }];
}

/** @type {(scene: Scene) => Layer[]} */
export const levelLayers = (scene) =>
  [findings, edits, areas, waypoints, links, imported].flatMap((layersOf) => layersOf(scene));
