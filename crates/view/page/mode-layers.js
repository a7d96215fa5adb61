// The layers that show the game mode, and where a pack's bots stick.

import { colourOf, COLOURS, Drawing } from "#page/drawing";
import { cuboid } from "#page/scene";
import { add, distance, mix, UP } from "#page/vector";
import { count } from "#page/words";

/** @import { Layer } from "#page/layers" */
/** @import { Scene, Subject } from "#page/types" */

const GROUP = "Game mode";
/** How much of a spot's line of sight is drawn. */
const AIM_LENGTH = 160;
const EYE_HEIGHT = 48;

/** @type {(scene: Scene, team?: number) => string} */
export const colourOfTeam = ({ palette }, team) => palette.teams[team ?? 0] ?? COLOURS.text;

/** @type {(kind: string) => string} */
export const wordsOf = (kind) => kind.replaceAll("-", " ");

/** @type {(scene: Scene) => Layer} */
function objectives(scene) {
  const [drawing, mode] = [new Drawing({ lift: 1 }), scene.level.mode];
  for (const { kind, name, owner, bounds, position, waypoints } of mode?.objectives ?? []) {
    const colour = colourOfTeam(scene, owner);
    drawing.fill(cuboid(bounds[0], bounds[1]), colourOf(colour, 0.22));
    /** @type {Subject | undefined} */
    const subject = waypoints.length > 0 ? { kind: "waypoint", index: waypoints[0] } : undefined;
    drawing.dots.push({ at: position, colour: colourOf(colour), radius: 8, shape: "ring", subject });
    drawing.captions.push({ at: position, text: `${wordsOf(kind)} ${name ?? ""}`.trim(), colour });
  }
  for (const { team, nodes } of mode?.tracks ?? []) {
    drawing.trace(nodes, { colour: colourOf(colourOfTeam(scene, team)), width: 3.5 });
  }
  return { group: GROUP, title: "Objectives", colour: COLOURS.text, count: drawing.dots.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer} */
function spawnRooms(scene) {
  const [drawing, rooms] = [new Drawing({ lift: 1 }), scene.level.mode?.spawn_rooms ?? []];
  for (const { team, bounds } of rooms) {
    drawing.fill(cuboid(bounds[0], bounds[1]), colourOf(colourOfTeam(scene, team), 0.08));
  }
  return { group: GROUP, title: "Spawn rooms", colour: COLOURS.note, count: rooms.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer[]} */
function spots(scene) {
  const all = scene.level.mode?.spots ?? [];
  return [...new Set(all.map(({ kind }) => kind))].map((kind) => {
    const drawing = new Drawing();
    for (const { waypoint, team, watches } of all.filter((it) => it.kind === kind)) {
      const [place, colour] = [scene.level.waypoints[waypoint].position, colourOf(colourOfTeam(scene, team))];
      const at = add(place, UP, EYE_HEIGHT);
      const tip = mix(at, watches, Math.min(1, AIM_LENGTH / distance(at, watches)));
      drawing.dots.push({
        at,
        place,
        colour,
        radius: 5,
        shape: "square",
        subject: { kind: "waypoint", index: waypoint },
      });
      drawing.trace([at, tip], { colour, width: 1.5, hasArrow: true });
    }
    const title = `Spots: ${wordsOf(kind)}`;
    return { group: GROUP, title, colour: COLOURS.text, count: drawing.dots.length, drawings: [drawing] };
  });
}

/** @type {(scene: Scene) => Layer[]} */
function lanes(scene) {
  const all = scene.level.mode?.lanes ?? [];
  return [...new Set(all.map(({ team }) => team))].map((team) => {
    const [drawing, colour, own] = [new Drawing(), colourOfTeam(scene, team), all.filter((it) => it.team === team)];
    // Each team has its own height, so that both show where they share a way.
    const height = 6 * (team ?? 1);
    for (const { waypoints } of own) {
      const points = waypoints.map((id) => add(scene.level.waypoints[id].position, UP, height));
      drawing.trace(points, { colour: colourOf(colour), width: 4, hasArrow: true });
    }
    return { group: GROUP, title: `Lanes of team ${team}`, colour, count: own.length, drawings: [drawing] };
  });
}

/** @type {(scene: Scene) => Layer} */
function snags({ graph }) {
  const drawing = new Drawing({ showsThrough: true });
  for (const { position: at, trips } of graph?.snags ?? []) {
    drawing.dots.push({ at, colour: colourOf(COLOURS.error), radius: 8, shape: "ring" });
    drawing.captions.push({ at, text: `stuck on ${count(trips, "trip")}`, colour: COLOURS.error });
  }
  const title = "Where bots stick";
  return { group: "Imported", title, colour: COLOURS.error, count: drawing.dots.length, drawings: [drawing] };
}

/** @type {(scene: Scene) => Layer[]} */
export const modeLayers = (scene) =>
  [snags, objectives, lanes, spots, spawnRooms].flatMap((layersOf) => layersOf(scene));
