// What is at a pixel. Dots count before lines, and those before faces.

import { add, clamp, cross, dot, least, mix, subtract, UP } from "#page/vector";

/** @import { Camera, Ray } from "#page/camera" */
/** @import { Drawing, Face, Stroke } from "#page/drawing" */
/** @import { Hit, Subject, Vector } from "#page/types" */
/** @typedef {[number, number]} Cut The lowest and the highest that is shown. */

/** In pixels, beyond the rim of a dot or a line. */
const REACH = 4;
/** In map units: a mark that is this little behind a face is drawn before it. */
const LIFT = 24;

/** @type {(point: Vector, cut: Cut) => boolean} */
export const isWithin = (point, [low, high]) => point[2] >= low && point[2] <= high;

/**
 * How far along a ray it meets the front of a face, or infinity.
 * @type {(face: Face, ray: Ray, cut: Cut) => number}
 */
function depthOf({ corners, normal }, { start, direction }, cut) {
  const approach = dot(normal, direction);
  const depth = (dot(normal, corners[0]) - dot(normal, start)) / approach;
  if (!(approach < 0 && depth > 0)) return Infinity;
  const point = add(start, direction, depth);
  /** @type {(corner: Vector, index: number) => boolean} */
  const isInside = (corner, index) =>
    dot(cross(subtract(point, corner), subtract(corners[(index + 1) % corners.length], corner)), normal) > -0.01;
  return isWithin(point, cut) && corners.every(isInside) ? depth : Infinity;
}

/** @type {(drawings: Drawing[], ray: Ray, cut: Cut) => { face: Face, depth: number, point: Vector } | undefined} */
export function firstFace(drawings, ray, cut) {
  const hits = drawings.flatMap(({ faces, lift }) => {
    const face = least(faces, (it) => depthOf(it, ray, cut));
    const depth = face ? depthOf(face, ray, cut) : 0;
    return face ? [{ face, depth: depth - lift, point: add(ray.start, ray.direction, depth) }] : [];
  });
  return least(hits, (hit) => hit.depth);
}

/** @type {(stroke: Stroke, project: (point: Vector) => Vector, x: number, y: number) => Vector} */
function nearestOn({ from, to }, project, x, y) {
  const [a, b] = [project(from), project(to)];
  const [across, down] = [b[0] - a[0], b[1] - a[1]];
  const share = clamp(((x - a[0]) * across + (y - a[1]) * down) / (across ** 2 + down ** 2 || 1), 0, 1);
  // Equal steps on the screen are longer at the far end.
  return mix(from, to, clamp((share * a[2]) / (share * a[2] + (1 - share) * b[2]), 0, 1));
}

/** @type {(drawings: Drawing[], camera: Camera, cut: Cut, seesThrough: boolean, x: number, y: number) => Hit | null} */
export function pick(drawings, camera, cut, seesThrough, x, y) {
  const [project, solids] = [camera.projection(), drawings.filter((drawing) => drawing.isOpaque)];
  const solid = firstFace(solids, camera.ray(x, y), cut);
  const ground = solid ? { point: solid.point, normal: solid.face.normal } : null;

  /** @typedef {{ subject?: Subject, point: Vector, place?: Vector, size: number, drawing: Drawing }} Mark */
  /** @type {(mark: Mark) => number} */
  const miss = ({ subject, point, size, drawing }) => {
    const [markX, markY, depth] = project(point);
    const pixels = Math.hypot(markX - x, markY - y);
    if (!subject || depth < camera.near || pixels > size + REACH || !isWithin(point, cut)) return Infinity;
    const cover = seesThrough || drawing.showsThrough ? undefined : firstFace(solids, camera.ray(markX, markY), cut);
    return cover && cover.depth < depth - LIFT - 2 * size * camera.grain(depth) ? Infinity : pixels;
  };
  const dots = drawings.flatMap((drawing) =>
    drawing.dots.map(({ subject, at, place, radius }) => ({ subject, point: at, place, size: radius * 1.5, drawing })),
  );
  const lines = drawings.flatMap((drawing) =>
    drawing.strokes.map((it) => ({ subject: it.subject, point: nearestOn(it, project, x, y), size: 0, drawing })),
  );
  /** @type {Mark | undefined} */
  const mark = least(dots, miss) ?? least(lines, miss);
  if (mark?.subject && mark.place) {
    return { subject: mark.subject, point: mark.point, ground: { point: mark.place, normal: UP } };
  }
  if (mark?.subject) return { subject: mark.subject, point: mark.point, ground };

  const pickable = drawings.filter(({ faces }) => faces[0]?.subject);
  const front = firstFace(pickable, camera.ray(x, y), cut);
  return front?.face.subject ? { subject: front.face.subject, point: front.point, ground } : null;
}
