// The parts of a level in plain words.

/** @import { Label, Level, Link, Need, State, Tag, Vector } from "#page/types" */

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(point: Vector) => string} */
export const place = (point) => point.map(Math.round).join(" ");

/** @type {(label: Label) => string} */
export const nameOf = (label) => label.name || `${label.class} #${label.entity}`;

/** @type {(level: Level, area: number) => string} */
export const areaName = (level, area) => level.areas[area].name.replace(/^area-/, "");

/** @type {(state: State) => string} */
export const stateOf = (state) => (typeof state === "number" ? `at node ${state}` : state);

/**
 * The device that a need is about, and the states that meet it.
 * @type {(level: Level, need: Need) => [number, State[]] | null}
 */
export function statesNeeded(level, need) {
  if (need.kind === "door") return [level.doors[need.door].device, need.states];
  if (need.kind === "device") return [need.device, need.states];
  return need.kind === "break" ? [need.device, ["gone"]] : null;
}

/** @type {(level: Level, need: Need) => string} */
export function needOf(level, need) {
  const needed = statesNeeded(level, need);
  if (!needed) return need.kind === "team" ? `team ${need.team}` : "a box to climb from";
  const states = need.kind === "break" ? "broken" : needed[1].map(stateOf).join(" or ");
  return `${nameOf(level.devices[needed[0]])} ${states}`;
}

/** @type {(link: Link) => string} */
export function moveOf({ kind, jump_at: jumpAt, sprint, crouch, damage, flashlight, forced }) {
  const remarks = [
    jumpAt !== undefined && `jump after ${jumpAt} s`,
    sprint && "sprinting",
    crouch && kind !== "crouch" && "crouched",
    damage && `costs ${damage} health`,
    flashlight && "dark",
    forced && "forced, not proved",
  ];
  return [kind, ...remarks.filter(Boolean)].join(", ");
}

/** @type {(level: Level, tag: Tag) => string} */
export function tagOf(level, { kind, class: className, claim, team, aim, needs = [] }) {
  const remarks = [
    claim && "not proved",
    className,
    team && `team ${team}`,
    aim && `pitch ${Math.round(aim[0])}, yaw ${Math.round(aim[1])}`,
    ...needs.map((need) => `needs ${needOf(level, need)}`),
  ].filter(Boolean);
  return (claim ?? kind) + (remarks.length > 0 ? ` (${remarks.join("; ")})` : "");
}

/** @type {(from: Vector, to: Vector) => string} */
export function offsetOf(from, to) {
  const [aside, rise] = [Math.hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]].map(Math.round);
  return `${aside} away and ${rise === 0 ? "level" : `${Math.abs(rise)} ${rise > 0 ? "higher" : "lower"}`}`;
}
