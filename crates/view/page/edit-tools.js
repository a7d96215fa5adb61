// The clicks and buttons that make edits. An edit is sent in the form that MAP.toml has.

import { button, form, make } from "#page/dom";
import { pointOf } from "#page/route";
import { distance } from "#page/vector";
import { areaName } from "#page/words";

/** @import { App } from "#page/app" */
/** @import { Tool } from "#page/tools" */
/** @import { Edit, Editor } from "#page/editor" */
/** @import { Hit, Level, Subject, Vector } from "#page/types" */

const AIMED_TAGS = ["camper", "sniper", "button", "see-button", "use", "health-charger", "armor-charger"];
const PLAIN_TAGS = ["stop", "weapon", "ammo", "health", "armor", "flag", "point"];
/** Three numbers above 0. */
const SIZE = String.raw`\s*((?=[\d.]*[1-9])\d+(\.\d+)?([\s,]+|$)){3}`;

/** @type {(level: Level, index: number, bothWays: boolean) => Edit} */
function unlink({ links, waypoints }, index, bothWays) {
  const [from, to] = [links[index].from, links[index].to].map((end) => waypoints[end].position);
  return { do: "unlink", from, to, both_ways: bothWays };
}

/** @type {(level: Level, index: number) => boolean} */
const isDrawnBothWays = ({ links }, index) =>
  links.some(
    ({ from, to, kind }) => from === links[index].to && to === links[index].from && kind === links[index].kind,
  );

/** @type {(hits: Hit[]) => string | undefined} */
function samePlace([first, second]) {
  if (second && distance(pointOf(first), pointOf(second)) < 1) return "That is the same place. Click another.";
}

/** @type {(app: App, editor: Editor) => Record<string, Tool>} */
export function editingTools(app, editor) {
  const bothWays = make("input", { type: "checkbox", checked: true });
  const tag = make(
    "select",
    { ariaLabel: "Tag to give" },
    ...[...AIMED_TAGS, ...PLAIN_TAGS].map((it) => make("option", {}, it)),
  );
  /** @type {(hit: Hit) => Vector} */
  const targetOf = ({ subject, point }) =>
    subject.kind === "body" ? app.scene.geometry.bodies[subject.index].position : point;
  /** @type {(asks: string[], edit: (points: Vector[]) => Edit) => Tool} */
  const plain = (asks, edit) => ({
    asks: () => asks,
    objection: samePlace,
    act: (hits) => editor.editByClick(edit(hits.map(pointOf))),
  });
  return {
    add: plain(["Click the floor that is to get a waypoint."], ([at]) => ({ do: "add", at })),
    move: {
      ...plain(["Click a waypoint.", "Click its new place."], ([from, to]) => ({ do: "move", from, to })),
      objection: (hits) =>
        hits[0].subject.kind === "waypoint" ? samePlace(hits) : "That is no waypoint of the level.",
    },
    remove: {
      asks: () => ["Click a waypoint or a link."],
      objection: ([{ subject }]) =>
        ["waypoint", "link"].includes(subject.kind) ? undefined : "That is neither a waypoint nor a link.",
      act: ([{ subject, point }]) => {
        const { level } = app.scene;
        if (subject.kind === "waypoint") return editor.editByClick({ do: "remove", at: point });
        return editor.editByClick(unlink(level, subject.index, isDrawnBothWays(level, subject.index)));
      },
    },
    link: {
      ...plain(["Click where the link begins.", "Click where it ends."], ([from, to]) => ({
        do: "link",
        from,
        to,
        both_ways: bothWays.checked,
      })),
      option: make("label", {}, bothWays, "Both ways"),
    },
    tag: {
      asks: () => [
        "Click a waypoint or the floor.",
        ...(AIMED_TAGS.includes(tag.value) ? ["Click what to look at."] : []),
      ],
      objection: samePlace,
      act: ([at, target]) =>
        editor.editByClick({ do: "tag", at: pointOf(at), tag: tag.value, target: target && targetOf(target) }),
      option: tag,
    },
    "keep out": plain(["Click one corner of the region.", "Click the opposite one."], ([at, to]) => ({
      do: "keep-out",
      at,
      to,
    })),
    seed: plain(["Click floor that has no waypoints."], ([at]) => ({ do: "seed", at })),
  };
}

/** @type {(level: Level, editor: Editor, index: number, at: Vector) => HTMLElement[]} */
function areaActions(level, editor, index, at) {
  const name = areaName(level, index);
  const box = make("input", { type: "text", value: name, ariaLabel: "Area name" });
  return [
    form(box, "Rename", () => editor.order({ area: { rename: { name, to: box.value.trim() } } })),
    button("Put this place in that area", () => editor.order({ area: { set: { name: box.value.trim(), at } } })),
    button("Remove area", () => editor.order({ area: { remove: { name } } })),
  ];
}

/**
 * The size may be left out, since the profile knows those of some stock models.
 * @type {(editor: Editor, at: string | Vector) => HTMLElement}
 */
function boxWithSize(editor, at) {
  const hint = "Size: x y z";
  const field = make("input", { type: "text", ariaLabel: "Size", placeholder: hint, title: hint, pattern: SIZE });
  return form(field, "It is a box", () =>
    editor.edit({ do: "box", at, size: field.value.match(/[\d.]+/g)?.map(Number) }),
  );
}

/**
 * The buttons on a subject's card.
 * @type {(app: App, editor: Editor, subject: Subject, position?: Vector) => HTMLElement[]}
 */
export function editingActions({ scene: { level, geometry } }, editor, { kind, index }, position) {
  /** @type {(text: string, edit: Edit) => HTMLElement} */
  const action = (text, edit) => button(text, () => editor.edit(edit));
  if (kind === "edit") return [button("Forget this edit", () => editor.forget(index + 1))];
  if (kind === "link") return [action("Remove this way", unlink(level, index, false))];
  if (kind === "area" && position) return areaActions(level, editor, index, position);
  if (kind === "node") return [action("Add a waypoint here", { do: "add", at: position })];
  if (kind === "waypoint") {
    const tags = new Set(level.waypoints[index].tags.map((tag) => tag.claim ?? tag.kind));
    const removable = [...AIMED_TAGS, ...PLAIN_TAGS].filter((tag) => tags.has(tag));
    const untags = removable.map((tag) => action(`Untag ${tag}`, { do: "untag", at: position, tag }));
    return [action("Remove waypoint", { do: "remove", at: position }), ...untags];
  }
  if (kind !== "body") return [];
  const { name, entity, substance, mesh, position: middle } = geometry.bodies[index];
  const at = name && geometry.bodies.filter((body) => body.name === name).length === 1 ? name : middle;
  if (level.boxes.some((box) => box.entity === entity)) return [action("It is no box", { do: "no-box", at })];
  if (substance === "loose" && mesh.length === 0) return [boxWithSize(editor, at)];
  if (substance === "loose") return [action("It is a box", { do: "box", at })];
  return at === name ? [action("Keep out of it", { do: "keep-out", at })] : [];
}
