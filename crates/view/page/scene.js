// Unpacking what `src/page.rs` and `src/geometry/mesh.rs` have packed.

import { add, cross, normalize, subtract } from "#page/vector";

/** @import { Contents, Patch, Vector } from "#page/types" */
/** @typedef {{ corners: Vector[], edges: boolean[], normal: Vector }} Polygon Clockwise, seen from outside. */

const STEPS = 8;

/** @type {(base64: string) => Promise<Contents>} */
export function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @type {(corners: Vector[], edges?: boolean[]) => Polygon} */
export function polygon(corners, edges = corners.map(() => true)) {
  /** @type {Vector} */
  let area = [0, 0, 0];
  for (let index = 2; index < corners.length; index++) {
    area = add(area, cross(subtract(corners[index], corners[0]), subtract(corners[index - 1], corners[0])));
  }
  return { corners, edges, normal: normalize(area) };
}

/** @type {(numbers: number[]) => Polygon[]} */
export function polygonsOf(numbers) {
  const polygons = [];
  /** @type {Vector} */
  let corner = [0, 0, 0];
  for (let at = 0; at < numbers.length;) {
    const [corners, edges] = [/** @type {Vector[]} */ ([]), /** @type {boolean[]} */ ([])];
    for (let left = numbers[at++]; left > 0; left--, at += 4) {
      corner = add(corner, [numbers[at], numbers[at + 1], numbers[at + 2]], 1 / STEPS);
      corners.push(corner);
      edges.push(numbers[at + 3] === 1);
    }
    polygons.push(polygon(corners, edges));
  }
  return polygons;
}

/** @type {(low: Vector, high: Vector) => Polygon[]} */
export function cuboid(low, high) {
  /** @type {(bits: number) => Vector} */
  const corner = (bits) => [(bits & 1 ? high : low)[0], (bits & 2 ? high : low)[1], (bits & 4 ? high : low)[2]];
  const sides = ["0132", "4675", "0451", "2376", "0264", "1573"];
  return sides.map((side) => polygon([...side].map(Number).map(corner)));
}

/**
 * Clockwise, seen from above.
 * @type {(patch: Patch) => Vector[]}
 */
export const cornersOf = ({ bounds: [west, south, east, north], heights }) => [
  [west, south, heights[0]],
  [west, north, heights[3]],
  [east, north, heights[2]],
  [east, south, heights[1]],
];
