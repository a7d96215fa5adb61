// The answer to two clicks: the route between them, or why there is none.

import { controlsOf, entityEntry, needEntry, waypointEntry } from "#page/cards";
import { colourOf, COLOURS, Drawing } from "#page/drawing";
import { isRegion, pathOf } from "#page/level-layers";
import {
  dependsOnUnmodelled,
  isMetAtStart,
  lengthOf,
  linksTo,
  canMeetFrom,
  shortestPaths,
  playablePaths,
} from "#page/routing";
import { STEEPEST_FLOOR } from "#page/standing";
import { add, clamp, distance, flatDistance, least, UP } from "#page/vector";
import { count, needOf, offsetOf, place, statesNeeded } from "#page/words";

/** @import { Card, Entry, Row } from "#page/cards" */
/** @import { Paths } from "#page/routing" */
/** @import { Hit, Label, Level, Link, Patch, Scene, Vector } from "#page/types" */
/** @typedef {{ card: Card, links?: Link[], gap?: Vector[] }} Answer */
/** @typedef {(from: Vector, to: Vector) => boolean} Sight */

/** How far a click may be from the floor that it means. */
const TOLERANCE = 24;
/** An edit that is this near to a gap may have made it. */
const EDIT_REACH = 200;

/** @type {(patch: Patch, point: Vector) => Vector} */
function nearestOn({ bounds: [west, south, east, north], heights }, point) {
  const [x, y] = [clamp(point[0], west, east), clamp(point[1], south, north)];
  const [across, along] = [(x - west) / (east - west || 1), (y - south) / (north - south || 1)];
  const [near, far] = [
    heights[0] + (heights[1] - heights[0]) * across,
    heights[3] + (heights[2] - heights[3]) * across,
  ];
  return [x, y, near + (far - near) * along];
}

/** @type {(hit: Hit) => Vector} */
export const pointOf = (hit) => hit.ground?.point ?? hit.point;

/**
 * On a floor that players get to, or in the air that a jump from there gets to.
 * @type {(scene: Scene, point: Vector, isClear: Sight) => boolean}
 */
function isOverFloor({ level, geometry }, point, isClear) {
  return level.floor.some((patch) => {
    const floor = nearestOn(patch, point);
    if (distance(floor, point) <= TOLERANCE) return true;
    const rise = point[2] - floor[2];
    if (flatDistance(floor, point) > 0 || rise < 0 || rise > geometry.jump[0]) return false;
    return isClear(add(point, UP, 2), add(floor, UP, TOLERANCE));
  });
}

/**
 * The nearer end of a ladder that a point is on.
 * @type {(level: Level, point: Vector) => number | undefined}
 */
function ladderEndAt({ links, waypoints }, point) {
  const ends = links.flatMap(({ from, to, kind }) => {
    const [start, end] = [waypoints[from].position, waypoints[to].position];
    const isBetween = (point[2] - start[2]) * (point[2] - end[2]) < 0;
    const isBeside = Math.min(flatDistance(point, start), flatDistance(point, end)) <= 2 * TOLERANCE;
    return kind === "ladder" && isBetween && isBeside ? [from, to] : [];
  });
  return least(ends, (id) => distance(waypoints[id].position, point));
}

/**
 * The waypoint that serves a place, if players get to its floor.
 * @type {(scene: Scene, hit: Hit, isClear: Sight) => number | undefined}
 */
function waypointAt(scene, hit, isClear) {
  const { level } = scene;
  if (hit.subject.kind === "waypoint") return hit.subject.index;
  const point = pointOf(hit);
  /** @type {(id: number) => number} */
  const far = (id) =>
    distance(level.waypoints[id].position, point) + 2 * Math.abs(level.waypoints[id].position[2] - point[2]);
  const near = [...level.waypoints.keys()].sort((a, b) => far(a) - far(b)).slice(0, 6);
  const isOnFloor = isOverFloor(scene, point, isClear);
  // The floor has no patches under deep water.
  const fit = near.filter(
    (id) => isOnFloor || (level.waypoints[id].tags.some((it) => it.kind === "water") && far(id) < 256),
  );
  const chest = add(add(point, UP, 30), hit.ground?.normal ?? UP, 2);
  return (
    fit.find((id) => isClear(chest, add(level.waypoints[id].position, UP, 30))) ?? fit[0] ?? ladderEndAt(level, point)
  );
}

/** @type {(scene: Scene, points: Vector[]) => Row} */
function editsNear({ edits }, points) {
  /** @type {Entry[]} */
  const entries = edits.flatMap((edit, index) => {
    const [low, high = low] = edit.places;
    /** @type {(point: Vector) => Vector[]} */
    const places = (point) =>
      isRegion(edit)
        ? [/** @type {Vector} */ (point.map((it, axis) => clamp(it, low[axis], high[axis])))]
        : edit.places;
    const isNear = points.some((point) => places(point).some((at) => distance(at, point) < EDIT_REACH));
    return isNear && /^(keep-out|remove|unlink|move)/.test(edit.words)
      ? { text: edit.words, subject: { kind: "edit", index } }
      : [];
  });
  return ["Edits nearby", entries];
}

/** @type {(scene: Scene, from: Vector, to: Vector, isClear: Sight) => string} */
function obstacle({ geometry: { jump } }, from, to, isClear) {
  const [height, width] = jump.map(Math.round);
  if (to[2] - from[2] > height) return `a crouch-jump clears ${height}`;
  const top = Math.max(from[2], to[2]) + 30;
  if (!isClear([from[0], from[1], top], [to[0], to[1], top])) return "something solid is in between";
  return flatDistance(from, to) > width
    ? `on the level, no jump clears more than ${width}`
    : "no move across was proved";
}

/** @type {(scene: Scene, feet: Vector) => string} */
const whyCommand = ({ checkCommand }, feet) => `${checkCommand} --why "${place(add(feet, UP))}"`;

/** @type {(scene: Scene, hit: Hit, which: string, isClear: Sight) => Answer} */
function offTheFloor(scene, hit, which, isClear) {
  const point = pointOf(hit);
  const places = scene.level.floor.map((patch) => nearestOn(patch, point));
  const nearest = least(places, (it) => distance(it, point)) ?? point;
  const isSteep = (hit.ground?.normal[2] ?? 1) < STEEPEST_FLOOR;
  const lead = isSteep
    ? `The ${which} is a wall, or too steep to stand on.`
    : `No player gets to the ${which}. From the nearest floor that they do get to, it is ${offsetOf(nearest, point)}; ${obstacle(scene, nearest, point, isClear)}.`;
  const command = isSteep ? undefined : whyCommand(scene, point);
  return {
    card: { title: "No route", lead, rows: [editsNear(scene, [point])], position: nearest, command },
    gap: [nearest, point],
  };
}

/** @type {(scene: Scene, reached: Paths, optimistic: Link[]) => Answer} */
function blocked(scene, reached, optimistic) {
  const { level } = scene;
  const link = /** @type {Link} */ (optimistic.findLast(({ from }) => reached.has(from)));
  const unmet = (link.needs ?? []).filter((need) => !canMeetFrom(scene, reached)(need));
  const means = unmet.flatMap(
    /** @returns {Label[]} */ (need) =>
      need.kind === "box"
        ? need.boxes.map((box) => level.boxes[box])
        : controlsOf(scene, statesNeeded(level, need)?.[0] ?? -1),
  );
  const needs = unmet.map((need) => needOf(level, need)).join(" and ");
  /** @type {Row[]} */
  const rows = [
    ["Stops at", [waypointEntry(link.from)]],
    ["Needs", unmet.map((need) => needEntry(scene, need))],
    ["Out of reach", means.map((label) => entityEntry(scene, label))],
  ];
  const lead = `The way needs ${needs}, and from the start a lone player gets to nothing that brings that about.`;
  const card = { title: "No route", lead, rows, position: level.waypoints[link.from].position };
  return { card, links: linksTo(reached, link.from), gap: pathOf(level, link) };
}

/** @type {(scene: Scene, reached: Paths, ends: number[], isClear: Sight) => Answer} */
function disconnected(scene, reached, [start, end], isClear) {
  const { level } = scene;
  const reversed = { ...level, links: level.links.map((link) => ({ ...link, from: link.to, to: link.from })) };
  const beyond = [...shortestPaths(reversed, end).keys()].map((id) => level.waypoints[id].position);
  const oneWay = linksTo(shortestPaths(level, end), start).find(({ to }) => reached.has(to));
  /** @type {(id: number) => Vector[]} */
  const gapFrom = (id) => {
    const own = level.waypoints[id].position;
    return [own, least(beyond, (it) => distance(it, own)) ?? own];
  };
  const last = oneWay?.to ?? least(reached.keys(), (id) => distance(gapFrom(id)[0], gapFrom(id)[1])) ?? start;
  const [here, there] = oneWay ? [last, oneWay.from].map((id) => level.waypoints[id].position) : gapFrom(last);
  const opening = oneWay ? `There is only a way back, by a one-way ${oneWay.kind}.` : "No link joins the two.";
  const lead = `${opening} The far side is ${offsetOf(here, there)}; ${obstacle(scene, here, there, isClear)}.`;
  /** @type {Row[]} */
  const rows = [["Stops at", [waypointEntry(last)]], editsNear(scene, [here, there])];
  return { card: { title: "No route", lead, rows, position: here }, links: linksTo(reached, last), gap: [here, there] };
}

/** @type {(scene: Scene, links: Link[], start: number) => Answer} */
function found(scene, links, start) {
  const { level } = scene;
  const length = links.reduce((sum, link) => sum + lengthOf(level, link), 0);
  const damage = links.reduce((sum, link) => sum + (link.damage ?? 0), 0);
  const unmet = links.flatMap(({ needs = [] }) => needs).filter((need) => !isMetAtStart(level, need));
  const needs = [...new Map(unmet.map((need) => [needOf(level, need), need])).values()];
  const unknown = needs.filter((need) => dependsOnUnmodelled(level, need));
  const undoing = needs.length > 1 ? ["one need may undo another"] : [];
  /** @type {Entry[]} */
  const moves = links.flatMap((link) =>
    link.kind === "walk" && !link.forced
      ? []
      : {
          text: `${link.forced ? "forced " : ""}${link.kind} from ${link.from}`,
          subject: { kind: "link", index: level.links.indexOf(link) },
        },
  );
  /** @type {Row[]} */
  const rows = [
    ["Needs", needs.map((need) => needEntry(scene, need))],
    [
      "Doubt",
      [...unknown.map((need) => `${needOf(level, need)} may hang on something that is not modelled`), ...undoing],
    ],
    ["Moves", moves],
    ["Costs", damage > 0 ? [`${damage} health`] : []],
  ];
  const seconds = (length / level.players.speed).toFixed(1);
  const lead = `${count(Math.round(length), "unit")} over ${count(links.length, "link")}, or ${seconds} s at full speed.`;
  return { card: { title: "Route", lead, rows, position: level.waypoints[start].position }, links };
}

/** @type {(scene: Scene, hits: Hit[], isClear: Sight) => Answer} */
export function answer(scene, hits, isClear) {
  const [start, end] = hits.map((hit) => waypointAt(scene, hit, isClear));
  if (start === undefined) return offTheFloor(scene, hits[0], "start", isClear);
  if (end === undefined) return offTheFloor(scene, hits[1], "end", isClear);
  const [inPlay, optimistic] = [playablePaths(scene, start), shortestPaths(scene.level, start)];
  if (inPlay.has(end)) return found(scene, linksTo(inPlay, end), start);
  const none = optimistic.has(end)
    ? blocked(scene, inPlay, linksTo(optimistic, end))
    : disconnected(scene, optimistic, [start, end], isClear);
  return { ...none, card: { ...none.card, command: whyCommand(scene, scene.level.waypoints[end].position) } };
}

/** @type {(level: Level, answer: Answer) => Drawing} */
export function drawAnswer(level, { links = [], gap = [] }) {
  const drawing = new Drawing({ showsThrough: true });
  for (const link of links)
    drawing.trace(pathOf(level, link), { colour: colourOf(COLOURS.chosen), width: 4, hasArrow: true });
  drawing.trace(gap, { colour: colourOf(COLOURS.error), width: 4, isDashed: true });
  return drawing;
}
