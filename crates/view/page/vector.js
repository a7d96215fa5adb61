// Arithmetic in the map's space, where Z is up and angles are degrees.

/** @import { Vector } from "#page/types" */

/** @type {Vector} */
export const UP = [0, 0, 1];

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, times: number) => Vector} */
export const scale = (a, times) => add([0, 0, 0], a, times);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** @type {(a: Vector, b: Vector) => number} */
export const flatDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(a: Vector) => Vector} */
export const normalize = (a) => scale(a, 1 / (Math.hypot(...a) || 1));

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => add(a, subtract(b, a), share);

/**
 * A parabola that rises a quarter of `bulge` over the straight line.
 * @type {(from: Vector, to: Vector, bulge: number, steps: number) => Vector[]}
 */
export const arch = (from, to, bulge, steps) =>
  Array.from({ length: steps + 1 }, (_, step) => step / steps).map((share) =>
    add(mix(from, to, share), UP, bulge * share * (1 - share)),
  );

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(points: Vector[]) => Vector} */
export const middle = (points) =>
  scale(
    points.reduce((sum, point) => add(sum, point), [0, 0, 0]),
    1 / points.length,
  );

/** @type {(points: Vector[]) => [Vector, Vector]} */
export function bounds(points) {
  /** @type {(choose: (a: number, b: number) => number) => Vector} */
  const corner = (choose) => points.reduce((a, b) => [choose(a[0], b[0]), choose(a[1], b[1]), choose(a[2], b[2])]);
  return [corner(Math.min), corner(Math.max)];
}

/**
 * Forwards, left and up, for the engine's pitch, yaw and roll.
 * @type {(angles: Vector) => [Vector, Vector, Vector]}
 */
export function axes(angles) {
  const radians = scale(angles, Math.PI / 180);
  const [sinPitch, sinYaw, sinRoll] = radians.map(Math.sin);
  const [cosPitch, cosYaw, cosRoll] = radians.map(Math.cos);
  /** @type {Vector} */
  const forwards = [cosPitch * cosYaw, cosPitch * sinYaw, -sinPitch];
  /** @type {Vector} */
  const levelLeft = [-sinYaw, cosYaw, 0];
  const left = add(scale(levelLeft, cosRoll), cross(forwards, levelLeft), sinRoll);
  return [forwards, left, cross(forwards, left)];
}

/**
 * The item with the lowest score. One that scores infinity does not count.
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => number} score
 * @returns {Item | undefined}
 */
export function least(items, score) {
  let [best, lowest] = [/** @type {Item | undefined} */ (undefined), Infinity];
  for (const item of items) {
    const own = score(item);
    if (own < lowest) [best, lowest] = [item, own];
  }
  return best;
}
