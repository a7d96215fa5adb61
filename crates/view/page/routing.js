// Routes through the graph for one player, who finds the map as it starts and uses what is in reach.

import { controlsOf } from "#page/cards";
import { distance, least } from "#page/vector";
import { statesNeeded } from "#page/words";

/** @import { Level, Link, Need, Scene } from "#page/types" */
/** @typedef {Map<number, { cost: number, link?: Link }>} Paths For each waypoint that is reached, the last link there. */

/** In map units: a way that needs something done is taken only if it saves this much. */
const PRICE_OF_A_NEED = 1500;
const PRICE_OF_DAMAGE = 20;

/** @type {(level: Level, link: Link) => number} */
export function lengthOf({ waypoints }, { from, to, kind, via }) {
  return distance(waypoints[from].position, (kind === "teleport" && via) || waypoints[to].position);
}

/** @type {(level: Level, need: Need) => boolean} */
export function isMetAtStart(level, need) {
  const needed = statesNeeded(level, need);
  return needed !== null && needed[1].includes(level.devices[needed[0]].start);
}

/** @type {(level: Level, start: number, counts?: (link: Link) => boolean) => Paths} */
export function shortestPaths(level, start, counts = () => true) {
  /** @type {Link[][]} */
  const onward = level.waypoints.map(() => []);
  for (const link of level.links.filter(counts)) onward[link.from].push(link);
  /** @type {[Paths, Paths]} */
  const [done, open] = [new Map(), new Map([[start, { cost: 0 }]])];
  for (let next; (next = least(open, ([, best]) => best.cost));) {
    const [at, best] = next;
    open.delete(at);
    done.set(at, best);
    for (const link of onward[at].filter(({ to }) => !done.has(to))) {
      const needs = (link.needs ?? []).filter((need) => !isMetAtStart(level, need)).length;
      const cost = best.cost + lengthOf(level, link) + needs * PRICE_OF_A_NEED + (link.damage ?? 0) * PRICE_OF_DAMAGE;
      if (cost < (open.get(link.to)?.cost ?? Infinity)) open.set(link.to, { cost, link });
    }
  }
  return done;
}

/** @type {(paths: Paths, end: number) => Link[]} */
export function linksTo(paths, end) {
  const links = [];
  for (let link = paths.get(end)?.link; link; link = paths.get(link.from)?.link) links.push(link);
  return links.reverse();
}

/** @type {(level: Level, need: Need) => boolean} */
export function dependsOnUnmodelled(level, need) {
  const device = statesNeeded(level, need)?.[0];
  return level.unknowns.some(({ affects }) => affects.includes(device ?? -1));
}

/**
 * Whether a player who gets to some waypoints may bring a need about. What changes in no known way is granted.
 * @type {(scene: Scene, reached: Paths) => (need: Need) => boolean}
 */
export function canMeetFrom(scene, reached) {
  const { level } = scene;
  const touched = level.links.flatMap(({ from, touches = [] }) => (reached.has(from) ? touches : []));
  const tripped = new Set(touched.map((trigger) => level.triggers[trigger]));
  return (need) => {
    if (need.kind === "box") return need.boxes.some((box) => reached.has(level.boxes[box].waypoint ?? -1));
    const device = statesNeeded(level, need)?.[0];
    if (device === undefined || need.kind === "break" || isMetAtStart(level, need)) return true;
    // A door that is locked does not open to its own handle before something else has unlocked it.
    const controls = controlsOf(scene, device).filter((it) => !(it.device === device && it.locked));
    const isInReach = controls.some((it) => tripped.has(it) || it.waypoints.some((id) => reached.has(id)));
    return isInReach || controls.length === 0 || dependsOnUnmodelled(level, need);
  };
}

/**
 * Nothing is taken to be undone, so this may find a way that no order of steps allows. It misses none.
 * @type {(scene: Scene, start: number) => Paths}
 */
export function playablePaths(scene, start) {
  /** @type {Paths} */
  let reached = new Map([[start, { cost: 0 }]]);
  for (let before = 0; reached.size > before;) {
    const canMeet = canMeetFrom(scene, reached);
    before = reached.size;
    reached = shortestPaths(scene.level, start, ({ needs = [] }) => needs.every(canMeet));
  }
  return reached;
}
