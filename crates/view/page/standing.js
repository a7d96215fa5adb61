// Where `setpos` may put a player: on a floor, upright, and clear of all that is solid or hurts as the map starts.

import { Bodies } from "#page/bodies";
import { polygonsOf } from "#page/scene";
import { add, bounds, clamp, distance, flatDistance, least, mix, subtract, UP } from "#page/vector";
import { place } from "#page/words";

/** @import { Card } from "#page/cards" */
/** @import { Polygon } from "#page/scene" */
/** @import { Level, Material, Scene, Vector } from "#page/types" */
/** @typedef {[Vector, Vector]} Box Its lowest and its highest corner. */
/** @typedef {{ faces: (Polygon & { box: Box })[], avoided: Box[] }} Obstacles `avoided` is what hurts or may roll away. */

/** The upward part of its normal. */
export const STEEPEST_FLOOR = 0.7;
/** @type {Material[]} */
const SOLID = ["wall", "terrain", "prop", "glass", "clip"];
/** How far aside of a point a place is looked for. */
const RINGS = [0, 2, 12, 24, 40, 64, 96, 144];
const DIRECTIONS = 8;
/** The shapes of the page are rounded, and a player who touches a wall is stuck in it. */
const GAP = 0.1;
/** A guess at the reach of something whose model is missing. */
const UNKNOWN_RADIUS = 60;
/** Of a player's height. */
export const EYE = 0.89;

/** @type {WeakMap<Scene, Obstacles>} */
const known = new WeakMap();

/** @type {(scene: Scene) => Obstacles} */
function obstaclesOf(scene) {
  const [{ fixed, bodies }, atStart] = [scene.geometry, new Bodies(scene)];
  /** @type {(...substances: string[]) => Polygon[][]} */
  const shapes = (...substances) =>
    bodies.map(({ substance }, index) => (substances.includes(substance) ? atStart.polygons(index) : []));
  const solids = [...SOLID.map((it) => polygonsOf(fixed[it] ?? [])), ...shapes("solid", "glass", "clip")];
  const avoided = shapes("hazard", "loose").filter((faces) => faces.length > 0);
  return {
    faces: solids.flat().map((face) => ({ ...face, box: bounds(face.corners) })),
    avoided: avoided.map((faces) => bounds(faces.flatMap(({ corners }) => corners))),
  };
}

/**
 * Seen from above.
 * @type {(box: Box, point: Vector, reach: number) => boolean}
 */
const isBeside = ([low, high], [x, y], reach) =>
  low[0] < x + reach && high[0] > x - reach && low[1] < y + reach && high[1] > y - reach;

/**
 * The part of a convex polygon where a measure is above 0.
 * @type {(corners: Vector[], measure: (corner: Vector) => number) => Vector[]}
 */
const clipped = (corners, measure) =>
  corners.flatMap((corner, index) => {
    const next = corners[(index + 1) % corners.length];
    const [here, there] = [measure(corner), measure(next)];
    const crossing = here > 0 === there > 0 ? [] : [mix(corner, next, here / (here - there))];
    return here > 0 ? [corner, ...crossing] : crossing;
  });

/**
 * The places for the feet, on every storey, of a player whose middle is over or under a point.
 * @type {(obstacles: Obstacles, player: Level["player"], point: Vector) => Vector[]}
 */
function standsInColumn({ faces, avoided }, { width, standing_height: height }, point) {
  const half = width / 2 + GAP;
  const spans = faces.flatMap(({ corners, normal, box }) => {
    if (!isBeside(box, point, half)) return [];
    let inside = corners;
    for (const axis of [0, 1]) {
      for (const side of [-1, 1]) inside = clipped(inside, (corner) => half + side * (corner[axis] - point[axis]));
    }
    const heights = inside.map((corner) => corner[2]);
    return inside.length > 0 ? { low: Math.min(...heights), high: Math.max(...heights), up: normal[2] } : [];
  });
  /** @type {(feet: number) => boolean} */
  const hasRoom = (feet) => {
    const above = least(spans, ({ low, high }) => (high > feet ? low : Infinity));
    // Whoever has the back of a face overhead is inside something, or under terrain.
    if (above && (above.low < feet + height + GAP || above.up > 0.01)) return false;
    return !avoided.some((box) => isBeside(box, point, half) && box[0][2] < feet + height && box[1][2] > feet - 1);
  };
  // A player who is put exactly on a floor sticks in it.
  const floors = spans.filter(({ up }) => up >= STEEPEST_FLOOR).map(({ high }) => Math.ceil(high + 0.5));
  return [...new Set(floors)].filter(hasRoom).map((feet) => [point[0], point[1], feet]);
}

/** @type {(obstacles: Obstacles, player: Level["player"], centre: Vector) => Vector[]} */
function standsAround({ faces, avoided }, player, centre) {
  const reach = Math.max(...RINGS) + player.width;
  const near = { faces: faces.filter(({ box }) => isBeside(box, centre, reach)), avoided };
  return RINGS.flatMap((radius) => {
    const angles = Array.from({ length: radius > 0 ? DIRECTIONS : 1 }, (_, turn) => (2 * Math.PI * turn) / DIRECTIONS);
    const points = angles.map((angle) => add(centre, [Math.cos(angle), Math.sin(angle), 0], radius));
    return points.flatMap(([x, y]) => standsInColumn(near, player, [Math.round(x), Math.round(y), 0]));
  });
}

/** @type {(scene: Scene, point: Vector, clearance: number) => Vector | undefined} */
function standNear(scene, point, clearance) {
  const { player, waypoints } = scene.level;
  const obstacles = known.get(scene) ?? obstaclesOf(scene);
  known.set(scene, obstacles);
  /** @type {(feet: Vector) => number} */
  const far = (feet) => {
    const aside = flatDistance(feet, point);
    const outOfReach = Math.abs(point[2] - clamp(point[2], feet[2] - 2, feet[2] + player.standing_height));
    return aside < clearance ? Infinity : aside + 2 * outOfReach;
  };
  // The point may be deep in a wall or out in the void, where logic entities often are.
  const nearest = waypoints.map(({ position }) => position).sort((a, b) => distance(a, point) - distance(b, point));
  const centres = [point, ...nearest.slice(0, 2)];
  return least(
    centres.flatMap((centre) => standsAround(obstacles, player, centre)),
    far,
  );
}

/**
 * The line for the game's console. A player who has to stand aside looks at the card's place.
 * @type {(scene: Scene, card: Card) => string | undefined}
 */
export function setposFor(scene, { position, aim, lacksModel }) {
  const feet = position && standNear(scene, position, lacksModel ? UNKNOWN_RADIUS : 0);
  if (!position || !feet) return undefined;
  const { width, standing_height: height } = scene.level.player;
  const isThere = flatDistance(feet, position) < width / 2 && Math.abs(feet[2] - position[2]) < height;
  const [x, y, z] = subtract(position, add(feet, UP, EYE * height));
  const towards = [-Math.atan2(z, Math.hypot(x, y)), Math.atan2(y, x)].map((it) => Math.round((it * 180) / Math.PI));
  const angles = isThere ? aim : towards;
  return `setpos ${place(feet)}${angles ? `;setang ${angles.join(" ")} 0` : ""}`;
}
