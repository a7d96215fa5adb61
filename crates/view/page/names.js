// What each name and number means that the page, a plan or an audit uses. Many mean several things.

import { subjectOf } from "#page/cards";
import { areaName, nameOf, place } from "#page/words";

/** @import { Label, Scene, Subject } from "#page/types" */
/** @typedef {{ text: string, subject: Subject }} Meaning The text tells it from the others of its name. */
/** @typedef {Meaning & { names: string[] }} Named */

/** @type {(label: Label) => string} */
const described = (label) => `${label.class} at ${place(label.position)}`;

/** @type {(scene: Scene) => Named[]} */
const imported = ({ graph }) =>
  (graph?.nodes ?? []).map(({ id }, index) => ({
    // An audit speaks of the waypoints of a graph, and of the areas of a mesh.
    names: [`${id}`, `number ${id}`, `${graph?.areas.length ? "area" : "waypoint"} ${id}`],
    text: `number ${id} of ${graph?.name}`,
    subject: { kind: "node", index },
  }));

/** @type {(scene: Scene) => Named[]} */
const waypoints = ({ level }) =>
  level.waypoints.map((_, index) => ({
    names: [`${index}`, `waypoint ${index}`],
    text: `waypoint ${index} of the level`,
    subject: { kind: "waypoint", index },
  }));

/** @type {(scene: Scene) => Named[]} */
function entities({ geometry }) {
  /** @type {(kind: "body" | "entity", labels: Label[]) => Named[]} */
  const named = (kind, labels) =>
    labels.map((label, index) => ({ names: [nameOf(label)], text: described(label), subject: { kind, index } }));
  return [...named("body", geometry.bodies), ...named("entity", geometry.pointEntities)];
}

/**
 * A plan numbers things as the level lists them.
 * @type {(scene: Scene) => Named[]}
 */
function symbols(scene) {
  const { doors, buttons, triggers, boxes, devices } = scene.level;
  const lists = { door: doors, button: buttons, trigger: triggers, box: boxes, device: devices };
  return Object.entries(lists).flatMap(([kind, labels]) =>
    labels.flatMap((label, index) => {
      const subject = subjectOf(scene, label);
      return subject ? { names: [`${kind}${index}`], text: described(label), subject } : [];
    }),
  );
}

/**
 * Pickups, spawns and objectives, by their waypoints.
 * @type {(scene: Scene) => Named[]}
 */
function tagged({ level }) {
  let weapons = 0;
  return level.waypoints.flatMap(({ position, tags }, index) =>
    tags.flatMap((tag) => {
      if (!tag.class) return [];
      const names = tag.kind === "weapon" ? [tag.class, `weapon${weapons++}`] : [tag.class];
      return { names, text: `${tag.class} at ${place(position)}`, subject: { kind: "waypoint", index } };
    }),
  );
}

/** @type {(scene: Scene) => Named[]} */
const areas = ({ level }) =>
  level.areas.map(({ name }, index) => ({
    names: [name, areaName(level, index), `area ${areaName(level, index)}`],
    text: `area ${areaName(level, index)}`,
    subject: { kind: "area", index },
  }));

/** @type {(scene: Scene) => Named[]} */
const edits = (scene) =>
  scene.edits.map(({ words }, index) => ({
    names: [`edit ${index + 1}`],
    text: words,
    subject: { kind: "edit", index },
  }));

/**
 * By name in lower case, the likeliest first.
 * @type {(scene: Scene) => Map<string, Meaning[]>}
 */
export function meaningsIn(scene) {
  /** @type {Map<string, Meaning[]>} */
  const meanings = new Map();
  const all = [imported, waypoints, entities, symbols, tagged, areas, edits].flatMap((list) => list(scene));
  for (const { names, text, subject } of all) {
    for (const name of names.map((it) => it.toLowerCase())) {
      const known = meanings.get(name) ?? [];
      const isNew = !known.some((it) => it.subject.kind === subject.kind && it.subject.index === subject.index);
      if (isNew) meanings.set(name, [...known, { text, subject }]);
    }
  }
  return meanings;
}
