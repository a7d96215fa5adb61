// The tops of what the height cut goes through. Only surfaces are known, so each gets a ledge behind it.

import { Drawing } from "#page/drawing";
import { add, cross, dot, mix, normalize, subtract, UP } from "#page/vector";

/** @import { Face } from "#page/drawing" */
/** @import { Vector } from "#page/types" */

/** Half of a usual wall, so that the ledges of its two sides meet. */
const WALL_DEPTH = 8;
const OTHER_DEPTH = 2;

/** @type {WeakMap<Drawing, { height: number, caps: Drawing }>} */
const known = new WeakMap();

/**
 * It keeps the face's normal, so that it is hidden along with that.
 * @type {(face: Face, height: number) => Face[]}
 */
function capOf({ corners, normal, colour, subject }, height) {
  const ends = corners.flatMap((from, index) => {
    const to = corners[(index + 1) % corners.length];
    return from[2] < height === to[2] < height ? [] : [mix(from, to, (height - from[2]) / (to[2] - from[2]))];
  });
  if (ends.length !== 2) return [];
  const inwards = normalize([-normal[0], -normal[1], 0]);
  const [a, b] = dot(cross(inwards, subtract(ends[1], ends[0])), UP) > 0 ? ends : ends.reverse();
  /** @type {(end: Vector) => Vector} */
  const behind = (end) => add(end, inwards, subject?.kind === "wall" ? WALL_DEPTH : OTHER_DEPTH);
  return [{ corners: [a, b, behind(b), behind(a)], edges: [], normal, colour }];
}

/** @type {(drawing: Drawing, cut: number) => Drawing} */
export function capsOf(drawing, cut) {
  // Exactly at the cut, they would be cut themselves.
  const [height, last] = [cut - 0.25, known.get(drawing)];
  if (last?.height === height) return last.caps;
  const caps = Object.assign(new Drawing({ isCaps: true }), {
    faces: drawing.faces.flatMap((face) => capOf(face, height)),
  });
  known.set(drawing, { height, caps });
  return caps;
}
