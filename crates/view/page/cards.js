// What is said of each thing that can be picked.

import { centreOf, positionsIn } from "#page/level-layers";
import { wordsOf } from "#page/mode-layers";
import { distance, mix } from "#page/vector";
import { areaName, count, moveOf, nameOf, needOf, place, statesNeeded, stateOf, tagOf } from "#page/words";

/** @import { Body, Control, Label, Link, Material, Need, Replay, Scene, Subject, Vector } from "#page/types" */
/** @typedef {string | { text: string, subject: Subject }} Entry With a subject, it leads there. */
/** @typedef {[string, Entry[]]} Row One without entries is left out. */

/**
 * @typedef {object} Card
 * @property {string} title
 * @property {string} [lead]
 * @property {Row[]} rows
 * @property {Vector} [position]
 * @property {[number, number]} [aim]
 * @property {boolean} [lacksModel] Something of unknown size is at the position.
 * @property {string} [command] For a terminal.
 * @property {Replay | null} [replay]
 */

/** A finding may be about hundreds of a graph's waypoints. */
const MOST_NUMBERS = 12;

/** @type {Record<Material, string>} */
const MATERIALS = {
  wall: "World brush",
  terrain: "Terrain",
  prop: "Static prop",
  glass: "Glass or grate",
  water: "Water",
  ladder: "Ladder",
  clip: "Player clip",
};

/** @type {(...entries: (Entry | false | undefined)[]) => Entry[]} */
const some = (...entries) => entries.flatMap((entry) => entry || []);

/** @type {(index: number) => Entry} */
export const waypointEntry = (index) => ({ text: `waypoint ${index}`, subject: { kind: "waypoint", index } });

/** @type {(scene: Scene, label: Label) => Subject | undefined} */
export function subjectOf({ geometry }, { entity }) {
  const body = geometry.bodies.findIndex((it) => it.entity === entity);
  if (body >= 0) return { kind: "body", index: body };
  const index = geometry.pointEntities.findIndex((it) => it.entity === entity);
  return index < 0 ? undefined : { kind: "entity", index };
}

/** @type {(scene: Scene, label: Label, text?: string) => Entry} */
export function entityEntry(scene, label, text = nameOf(label)) {
  const subject = subjectOf(scene, label);
  return subject ? { text, subject } : text;
}

/** @type {(scene: Scene, need: Need) => Entry} */
export function needEntry(scene, need) {
  const [text, needed] = [needOf(scene.level, need), statesNeeded(scene.level, need)];
  return needed ? entityEntry(scene, scene.level.devices[needed[0]], text) : text;
}

/** @type {(scene: Scene, device: number) => Control[]} */
export const controlsOf = ({ level }, device) =>
  [...level.buttons, ...level.triggers].filter(({ effects }) => effects.some((effect) => effect.device === device));

/** @type {(scene: Scene, counts: (link: Link) => boolean, text: (link: Link) => string) => Entry[]} */
const linkEntries = ({ level }, counts, text) =>
  level.links.flatMap((link, index) => (counts(link) ? { text: text(link), subject: { kind: "link", index } } : []));

/** @type {(scene: Scene, index: number) => Card} */
function waypointCard(scene, index) {
  const { level } = scene;
  const { position, area, tags } = level.waypoints[index];
  const tagEntries = tags.map((tag) => {
    const label = level.buttons[tag.button ?? -1] ?? level.triggers[tag.trigger ?? -1] ?? level.boxes[tag.box ?? -1];
    return label ? entityEntry(scene, label, `${tagOf(level, tag)}: ${nameOf(label)}`) : tagOf(level, tag);
  });
  const spots = (level.mode?.spots ?? []).filter((spot) => spot.waypoint === index);
  const spotEntries = spots.map(({ kind, team, objective }) => {
    const [text, served] = [`${wordsOf(kind)} for team ${team}`, level.mode?.objectives[objective ?? -1]];
    return served ? entityEntry(scene, served, `${text}, at ${nameOf(served)}`) : text;
  });
  /** @type {(own: "from" | "to", other: "from" | "to") => Entry[]} */
  const links = (own, other) =>
    linkEntries(
      scene,
      (link) => link[own] === index,
      (link) => `${link[other]}: ${link.kind}`,
    );
  /** @type {Row[]} */
  const rows = [
    ["Area", [{ text: areaName(level, area), subject: { kind: "area", index: area } }]],
    ["Tags", tagEntries],
    ["Spots", spotEntries],
    ["Links to", links("from", "to")],
    ["Links from", links("to", "from")],
  ];
  return { title: `Waypoint ${index}`, rows, position, aim: [...spots, ...tags].find((it) => it.aim)?.aim };
}

/** @type {(scene: Scene, index: number) => Card} */
function linkCard(scene, index) {
  const own = scene.level.links[index];
  const [start, end] = [own.from, own.to].map((id) => scene.level.waypoints[id].position);
  const back = linkEntries(scene, ({ from, to }) => from === own.to && to === own.from, moveOf);
  /** @type {Row[]} */
  const rows = [
    ["From", [waypointEntry(own.from)]],
    ["To", [waypointEntry(own.to)]],
    ["Length", [`${Math.round(distance(start, end))}, rising ${Math.round(end[2] - start[2])}`]],
    ["Needs", (own.needs ?? []).map((need) => needEntry(scene, need))],
    ["Way back", back.length > 0 ? back : ["none"]],
  ];
  const yaw = Math.round((Math.atan2(end[1] - start[1], end[0] - start[0]) * 180) / Math.PI);
  return { title: `Link ${own.from} → ${own.to}`, lead: moveOf(own), rows, position: start, aim: [0, yaw] };
}

/** @type {(scene: Scene, index: number) => Card} */
function areaCard({ level }, index) {
  /** @type {(own: "from" | "to", other: "from" | "to") => Entry[]} */
  const neighbours = (own, other) => {
    const links = level.links.filter((it) => level.waypoints[it[own]].area === index);
    const areas = [...new Set(links.map((it) => level.waypoints[it[other]].area))].filter((it) => it !== index);
    return areas.map((it) => ({ text: areaName(level, it), subject: { kind: "area", index: it } }));
  };
  /** @type {Row[]} */
  const rows = [
    ["Leads to", neighbours("from", "to")],
    ["Entered from", neighbours("to", "from")],
  ];
  const lead = count(positionsIn(level, index).length, "waypoint");
  return { title: `Area ${areaName(level, index)}`, lead, rows, position: centreOf(level, index) };
}

/** @type {(scene: Scene, own: Label | Body) => Card} */
function entityCard(scene, own) {
  const { level } = scene;
  /** @type {(label: Label) => boolean} */
  const isOwn = (label) => label.entity === own.entity;
  const [door, box, device] = [level.doors.find(isOwn), level.boxes.find(isOwn), level.devices.findIndex(isOwn)];
  const control = [...level.buttons, ...level.triggers].find(isOwn);
  const effects = (control?.effects ?? []).map(({ device: id, input, delay, conditional }) => {
    const text = `${input} ${nameOf(level.devices[id])}${delay ? ` after ${delay} s` : ""}${conditional ? ", at times" : ""}`;
    return entityEntry(scene, level.devices[id], text);
  });
  const { file, line, hammer_id: hammerId } = own.source ?? {};
  const workers = controlsOf(scene, device).filter((it) => !isOwn(it));
  /** @type {Row[]} */
  const rows = [
    ["Starts", some(device >= 0 && stateOf(level.devices[device].start), (door ?? control)?.locked && "locked")],
    ["Closes", some(door?.closes_after !== undefined && `after ${door.closes_after} s`)],
    ["Set off by", some((control ?? door)?.by?.join(", "), control?.once && "only once")],
    ["Worked by", workers.map((it) => entityEntry(scene, it))],
    ["Does", effects],
    ["Used from", (control?.waypoints ?? []).map(waypointEntry)],
    ["No tags", some((door ?? control)?.untagged)],
    ["Box", some(box && `size ${place(box.size)}, ${box.mass} kg`, box && `lifted by ${box.lifted_by ?? "nothing"}`)],
    ["Source", some(file && `${file}:${line}`, hammerId !== undefined && `Hammer id ${hammerId}`)],
  ];
  const stand = level.waypoints[control?.waypoints[0] ?? box?.waypoint ?? -1];
  const lacksModel = !stand && "mesh" in own && own.mesh.length === 0;
  return { title: nameOf(own), lead: own.class, rows, position: stand?.position ?? own.position, lacksModel };
}

/** @type {(scene: Scene, index: number) => Card} */
function findingCard(scene, index) {
  const own = scene.findings[index];
  /** @type {Entry[]} */
  const numbers = (scene.graph?.nodes ?? []).flatMap(({ id }, node) =>
    own.waypoints?.includes(id) ? { text: `number ${id}`, subject: { kind: "node", index: node } } : [],
  );
  /** @type {Row[]} */
  const rows = [
    ["Graph", some(own.about === "graph" && scene.graph?.name, ...numbers.slice(0, MOST_NUMBERS))],
    ["Entities", own.entities.map((label) => entityEntry(scene, label))],
    ["Notes", own.notes ?? []],
    ["Doubt", some(own.doubt)],
    ["Remedy", some(own.remedy)],
    ["To settle it in MAP.toml", own.settled_by?.split("\n") ?? []],
    ["Waived", some(own.waived_because)],
  ];
  return { title: `${own.severity}: ${own.code}`, lead: own.message, rows, position: own.position, replay: own.replay };
}

/** @type {(scene: Scene, index: number) => Card} */
function editCard({ edits }, index) {
  const { words, places, misfit } = edits[index];
  /** @type {Row[]} */
  const rows = [
    ["Fault", some(misfit?.fault)],
    ["Remedy", some(misfit?.remedy)],
  ];
  return { title: `Edit ${index + 1}`, lead: words, rows, position: places[0] };
}

/** @type {(scene: Scene, subject: Subject) => Card} */
function importedCard({ graph }, { kind, index }) {
  const { name, nodes, edges } = /** @type {NonNullable<Scene["graph"]>} */ (graph);
  if (kind === "edge") {
    const [from, to] = edges[index].ends.map((end) => nodes[end]);
    const position = mix(from.feet, to.feet, 0.5);
    return { title: `Link ${from.id} → ${to.id}`, lead: name, rows: [["Move", [edges[index].kind]]], position };
  }
  const { id, feet, flags } = nodes[index];
  /** @type {Entry[]} */
  const onward = edges.flatMap(({ ends: [from, to], kind: move }, edge) =>
    from === index ? { text: `${nodes[to].id}: ${move}`, subject: { kind: "edge", index: edge } } : [],
  );
  /** @type {Row[]} */
  const rows = [
    ["Flags", flags],
    ["Links to", onward],
  ];
  return { title: `Number ${id}`, lead: name, rows, position: feet };
}

/**
 * `point` is where it was clicked, if it was.
 * @type {(scene: Scene, subject: Subject, point?: Vector) => Card}
 */
export function cardOf(scene, subject, point) {
  const { kind, index } = subject;
  if (kind === "node" || kind === "edge") return importedCard(scene, subject);
  if (kind === "missing") {
    const [model, position] = scene.geometry.missingProps[index];
    const remedy = "give the game's files with --game-dir, or save them once with prop-hulls";
    return { title: "Prop with no model", lead: model, rows: [["Remedy", [remedy]]], position, lacksModel: true };
  }
  if (kind === "area") return { ...areaCard(scene, index), ...(point && { position: point }) };
  if (kind === "waypoint") return waypointCard(scene, index);
  if (kind === "link") return linkCard(scene, index);
  if (kind === "body") return entityCard(scene, scene.geometry.bodies[index]);
  if (kind === "entity") return entityCard(scene, scene.geometry.pointEntities[index]);
  if (kind === "finding") return findingCard(scene, index);
  return kind === "edit" ? editCard(scene, index) : { title: MATERIALS[kind], rows: [], position: point };
}
