// Where the viewer is, and how the map and the screen belong together.

import { add, axes, bounds, clamp, distance, dot, mix, scale, subtract } from "#page/vector";

/** @import { Vector } from "#page/types" */
/** @typedef {"orbit" | "fly" | "top"} Mode */
/** @typedef {{ start: Vector, direction: Vector }} Ray */

/** The tangent of half the angle from the bottom of the view to its top. */
const SPREAD = { orbit: 0.36, fly: 0.7, top: 0.36 };
const FAR = 200_000;

export class Camera {
  /** @type {Mode} */
  mode = "orbit";
  /** @type {Vector} */
  target = [0, 0, 0];
  range = 1000;
  pitch = 48;
  yaw = 112;
  /** In CSS pixels. */
  width = 1;
  height = 1;

  /** @returns {{ eye: Vector, forwards: Vector, right: Vector, up: Vector }} */
  get frame() {
    const isTop = this.mode === "top";
    const [forwards, left, up] = axes(isTop ? [90, 90, 0] : [this.pitch, this.yaw, 0]);
    return { eye: add(this.target, forwards, isTop ? -FAR / 4 : -this.range), forwards, right: scale(left, -1), up };
  }

  /** @returns {number} */
  get near() {
    return this.mode === "fly" ? 4 : clamp(this.range / 50, 2, 200);
  }

  /**
   * Map units for each pixel, at a depth.
   * @type {(depth: number) => number}
   */
  grain(depth) {
    return (2 * SPREAD[this.mode] * (this.mode === "top" ? this.range : depth)) / this.height;
  }

  /**
   * From the map to clip space, row by row.
   * @returns {number[]}
   */
  matrix() {
    const { eye, forwards, right, up } = this.frame;
    /** @type {(axis: Vector, times: number, plus?: number) => number[]} */
    const row = (axis, times, plus = 0) => [...scale(axis, times), plus - dot(axis, eye) * times];
    const zoom = 2 / this.grain(1);
    const stretch = (FAR + this.near) / (FAR - this.near);
    const depth =
      this.mode === "top"
        ? [row(forwards, 2 / FAR, -1), row(forwards, 0, 1)]
        : [row(forwards, stretch, -this.near * (1 + stretch)), row(forwards, 1)];
    return [row(right, zoom / this.width), row(up, zoom / this.height), ...depth].flat();
  }

  /**
   * A function from a point to its pixel and its depth, for as long as the camera stays.
   * @returns {(point: Vector) => Vector}
   */
  projection() {
    const { eye, forwards, right, up } = this.frame;
    return (point) => {
      const way = subtract(point, eye);
      const depth = dot(way, forwards);
      const grain = this.grain(depth);
      return [this.width / 2 + dot(way, right) / grain, this.height / 2 - dot(way, up) / grain, depth];
    };
  }

  /**
   * A step of 1 along it is a step of 1 in depth.
   * @type {(x: number, y: number) => Ray}
   */
  ray(x, y) {
    const { eye, forwards, right, up } = this.frame;
    const aside = scale(add(scale(right, x - this.width / 2), up, this.height / 2 - y), this.grain(1));
    return this.mode === "top"
      ? { start: add(eye, aside), direction: forwards }
      : { start: eye, direction: add(forwards, aside) };
  }

  /**
   * In degrees. Flying turns about the eye.
   * @type {(pitch: number, yaw: number) => void}
   */
  turn(pitch, yaw) {
    const { eye } = this.frame;
    this.pitch = clamp(this.pitch + pitch, -89, 89);
    this.yaw += yaw;
    if (this.mode === "fly") this.target = add(eye, this.frame.forwards, this.range);
  }

  /**
   * Keeps what is at a pixel there.
   * @type {(factor: number, x: number, y: number) => void}
   */
  zoom(factor, x, y) {
    const { start, direction } = this.ray(x, y);
    const anchor = add(start, direction, distance(this.frame.eye, this.target));
    const range = clamp(this.range * factor, 24, FAR / 2);
    this.target = mix(anchor, this.target, range / this.range);
    this.range = range;
  }

  /**
   * Goes just far enough away to show some points.
   * @type {(points: Vector[]) => void}
   */
  fit(points) {
    const { forwards, right, up } = this.frame;
    const upright = SPREAD[this.mode] * 0.86;
    const sideways = (upright * this.width) / this.height;
    this.target = mix(...bounds(points), 0.5);
    /** @type {(range: number, point: Vector) => number} */
    const including = (range, point) => {
      const way = subtract(point, this.target);
      const depth = Math.max(Math.abs(dot(way, right)) / sideways, Math.abs(dot(way, up)) / upright);
      return Math.max(range, depth - (this.mode === "top" ? 0 : dot(way, forwards)));
    };
    // What is near looks larger, so the middle of the picture is not that of the points.
    for (let round = 0; round < 4; round++) {
      this.range = points.reduce(including, 700);
      const [x, y] = mix(...bounds(points.map(this.projection())), 0.5);
      this.target = add(
        this.target,
        add(scale(right, x - this.width / 2), up, this.height / 2 - y),
        this.grain(this.range),
      );
    }
  }
}
