// The entities that have a shape: where each is, and its way to where it should be.

import { cuboid, polygon, polygonsOf } from "#page/scene";
import { add, axes, distance, mix, scale, subtract } from "#page/vector";

/** @import { Polygon } from "#page/scene" */
/** @import { Body, Level, Placement, Scene, State, Vector } from "#page/types" */
/** @typedef {{ states: State[], boxes: Map<number, Vector> }} Situation By device, and the undersides of moved boxes. */

/** In seconds, for about two thirds of a move. */
const EASE = 0.12;

/** @type {(level: Level) => Situation} */
export const atStart = (level) => ({ states: level.devices.map((device) => device.start), boxes: new Map() });

/** @type {(polygons: Polygon[], placement: Placement) => Polygon[]} */
function placed(polygons, { origin, angles }) {
  const [forwards, left, up] = axes(angles);
  /** @type {(corner: Vector) => Vector} */
  const toMap = ([x, y, z]) => add(add(add(origin, forwards, x), left, y), up, z);
  return polygons.map(({ corners, edges }) => polygon(corners.map(toMap), edges));
}

/** @type {(now: Placement, goal: Placement, share: number) => Placement} */
function nearer(now, goal, share) {
  const turn = /** @type {Vector} */ (subtract(goal.angles, now.angles).map((it) => it - 360 * Math.round(it / 360)));
  if (distance(now.origin, goal.origin) + Math.hypot(...turn) < 0.5) return goal;
  return { origin: mix(now.origin, goal.origin, share), angles: add(now.angles, turn, share) };
}

export class Bodies {
  #scene;
  #shapes;
  /** By body, the index of the level's box that it is, or −1. */
  #boxes;
  /** @type {(Placement | undefined)[]} */
  #goals = [];
  /** @type {(Placement | undefined)[]} */
  #placements;

  /** @param {Scene} scene */
  constructor(scene) {
    const { level, geometry } = scene;
    this.#scene = scene;
    this.#boxes = geometry.bodies.map((body) => level.boxes.findIndex((box) => box.entity === body.entity));
    this.#shapes = geometry.bodies.map((body, index) => {
      const size = level.boxes[this.#boxes[index]]?.size;
      return body.mesh.length === 0 && size ? cuboid(scale(size, -0.5), scale(size, 0.5)) : polygonsOf(body.mesh);
    });
    this.headFor(atStart(level));
    this.#placements = this.#goals;
  }

  /** @type {(index: number) => boolean} */
  canMove(index) {
    return this.#boxes[index] >= 0 || this.#scene.geometry.bodies[index].poses.some((pose) => pose.when.length > 0);
  }

  /**
   * None while it is not there.
   * @type {(index: number) => Polygon[]}
   */
  polygons(index) {
    const placement = this.#placements[index];
    return placement ? placed(this.#shapes[index], placement) : [];
  }

  /** @type {(situation: Situation) => void} */
  headFor({ states, boxes }) {
    /** @type {(body: Body, index: number) => Placement | undefined} */
    const goal = ({ poses }, index) => {
      const pose = poses.find(({ when }) => when.every(([device, wanted]) => wanted.includes(states[device])));
      const [box, underside] = [this.#scene.level.boxes[this.#boxes[index]], boxes.get(this.#boxes[index])];
      if (!pose || !underside) return pose;
      return { ...pose, origin: add(add(underside, [0, 0, box.size[2] / 2]), subtract(pose.origin, box.position)) };
    };
    this.#goals = this.#scene.geometry.bodies.map(goal);
  }

  /**
   * Returns whether any is still under way.
   * @type {(seconds: number) => boolean}
   */
  move(seconds) {
    this.#placements = this.#goals.map((goal, index) => {
      const now = this.#placements[index];
      return goal && now ? nearer(now, goal, 1 - Math.exp(-seconds / EASE)) : goal;
    });
    return this.#placements.some((now, index) => now !== this.#goals[index]);
  }
}
