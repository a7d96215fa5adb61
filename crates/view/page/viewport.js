// The picture: what is in it, and when it is drawn. A frame is drawn only if something has changed.

import { Camera } from "#page/camera";
import { capsOf } from "#page/caps";
import { drawCaptions } from "#page/captions";
import { firstFace, pick } from "#page/picking";
import { Renderer } from "#page/renderer";
import { distance, subtract } from "#page/vector";

/** @import { Drawing } from "#page/drawing" */
/** @import { Cut } from "#page/picking" */
/** @import { Hit, Vector } from "#page/types" */
/** @typedef {(seconds: number) => boolean} Animation Takes a step, and says whether it goes on. */

/** How near the camera goes to what it is sent to. */
const CLOSE_RANGE = 1100;
/** What is this near to the camera's target is the thing itself, or its floor. */
const TOLERANCE = 20;

export class Viewport {
  camera = new Camera();
  /** @type {Cut} */
  cut = [-Infinity, Infinity];
  /** @type {[number, number]} */
  floorHeights = [0, 0];
  seesThrough = false;
  /** @type {Map<string, Drawing[]>} */
  #drawings = new Map();
  /** @type {Set<Animation>} */
  #animations = new Set();
  #isFrameDue = false;
  #lastTime = 0;
  #captions;
  #renderer;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLCanvasElement} captions
   */
  constructor(canvas, captions) {
    this.canvas = canvas;
    this.#captions = captions;
    this.#renderer = new Renderer(canvas);
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
    // Without this, the browser does not give the context back.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(canvas);
      this.redraw();
    });
  }

  /**
   * In place of what this part of the page showed before.
   * @type {(part: string, drawings: Drawing[]) => void}
   */
  show(part, drawings) {
    this.#drawings.set(part, drawings);
    this.redraw();
  }

  /** @type {(animation: Animation) => void} */
  animate(animation) {
    if (this.#animations.size === 0) this.#lastTime = performance.now();
    this.#animations.add(animation);
    this.redraw();
  }

  /** @returns {void} */
  redraw() {
    if (!this.#isFrameDue) requestAnimationFrame(() => this.#frame());
    this.#isFrameDue = true;
  }

  /** @type {(point: Vector) => void} */
  goTo(point) {
    this.camera.target = point;
    this.camera.range = Math.min(this.camera.range, this.camera.mode === "fly" ? CLOSE_RANGE / 5 : CLOSE_RANGE);
    this.redraw();
  }

  /**
   * Turns the camera, and raises it if need be, until nothing is between it and its target.
   * @returns {void}
   */
  lookOverWalls() {
    const { camera } = this;
    const solids = this.#walls();
    const { pitch, yaw } = camera;
    const turns = [pitch, Math.max(pitch, 70)].flatMap((own) =>
      [0, 90, -90, 180].map((turn) => ({ pitch: own, yaw: yaw + turn })),
    );
    /** @type {(turn: object) => boolean} */
    const shows = (turn) => {
      const { eye } = Object.assign(camera, turn).frame;
      const first = firstFace(solids, camera.ray(camera.width / 2, camera.height / 2), this.cut);
      return !first || first.depth > distance(eye, camera.target) - TOLERANCE;
    };
    if (!turns.some(shows)) Object.assign(camera, { pitch: 89, yaw });
  }

  /** @type {(x: number, y: number) => Hit | null} */
  pick(x, y) {
    return pick(this.#shown(), this.camera, this.cut, this.seesThrough, x, y);
  }

  /** @type {(from: Vector, to: Vector) => boolean} */
  isClear(from, to) {
    const first = firstFace(this.#walls(), { start: from, direction: subtract(to, from) }, [-Infinity, Infinity]);
    return !first || first.depth > 1;
  }

  /**
   * The players of a plan show through walls, and are none themselves.
   * @returns {Drawing[]}
   */
  #walls() {
    return this.#shown().filter((drawing) => drawing.isOpaque && !drawing.showsThrough);
  }

  /** @returns {Drawing[]} */
  #shown() {
    return [...this.#drawings.values()].flat();
  }

  /** @returns {void} */
  #resize() {
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    Object.assign(this.camera, { width, height });
    for (const canvas of [this.canvas, this.#captions]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    }
    this.redraw();
  }

  /** @returns {void} */
  #frame() {
    const now = performance.now();
    const seconds = Math.min((now - this.#lastTime) / 1000, 0.25);
    this.#lastTime = now;
    for (const animation of [...this.#animations]) if (!animation(seconds)) this.#animations.delete(animation);
    const drawings = this.#shown();
    const heights = [...this.cut, ...this.floorHeights].map((it) => Math.sign(it) * Math.min(Math.abs(it), 1e6));
    const caps = drawings.filter((drawing) => drawing.isOpaque).map((drawing) => capsOf(drawing, this.cut[1]));
    this.#renderer.draw([...drawings, ...caps], this.camera, heights, this.seesThrough);
    const captions = drawings.flatMap((drawing) => drawing.captions);
    drawCaptions(this.#captions, captions, this.camera, this.cut);
    this.#isFrameDue = false;
    if (this.#animations.size > 0) this.redraw();
  }
}
