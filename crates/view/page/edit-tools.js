// The clicks and buttons that make edits. An edit is sent in the form that MAP.toml has.

import { button, make } from "#page/dom";
import { announce } from "#page/panel";
import { pointOf } from "#page/route";
import { areaName } from "#page/words";

/** @import { App } from "#page/app" */
/** @import { Editor } from "#page/editor" */
/** @import { Tool } from "#page/tools" */
/** @import { Hit, Level, Subject, Vector } from "#page/types" */

const AIMED_TAGS = ["camper", "sniper", "button", "see-button", "use", "health-charger", "armor-charger"];
const PLAIN_TAGS = ["stop", "weapon", "ammo", "health", "armor", "flag", "point"];

/** @type {(level: Level, index: number, bothWays: boolean) => object} */
function unlink({ links, waypoints }, index, bothWays) {
  const [from, to] = [links[index].from, links[index].to].map((end) => waypoints[end].position);
  return { do: "unlink", from, to, both_ways: bothWays };
}

/** @type {(level: Level, index: number) => boolean} */
const isDrawnBothWays = ({ links }, index) =>
  links.some(
    ({ from, to, kind }) => from === links[index].to && to === links[index].from && kind === links[index].kind,
  );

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
  /** @type {(asks: string[], edit: (points: Vector[]) => object) => Tool} */
  const plain = (asks, edit) => ({ asks: () => asks, act: (hits) => editor.edit(edit(hits.map(pointOf))) });
  return {
    add: plain(["Click the floor that is to get a waypoint."], ([at]) => ({ do: "add", at })),
    move: plain(["Click a waypoint.", "Click its new place."], ([from, to]) => ({ do: "move", from, to })),
    remove: {
      asks: () => ["Click a waypoint or a link."],
      act: ([{ subject, point }]) => {
        const { level } = app.scene;
        if (subject.kind === "waypoint") editor.edit({ do: "remove", at: point });
        else if (subject.kind === "link")
          editor.edit(unlink(level, subject.index, isDrawnBothWays(level, subject.index)));
        else announce("That is neither a waypoint nor a link.", "fault");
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
      act: ([at, target]) =>
        editor.edit({ do: "tag", at: pointOf(at), tag: tag.value, target: target && targetOf(target) }),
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
    box,
    button("Rename", () => editor.order({ area: { rename: { name, to: box.value } } })),
    button("Put this place in that area", () => editor.order({ area: { set: { name: box.value, at } } })),
    button("Remove area", () => editor.order({ area: { remove: { name } } })),
  ];
}

/**
 * The buttons on a subject's card.
 * @type {(app: App, editor: Editor, subject: Subject, position?: Vector) => HTMLElement[]}
 */
export function editingActions({ scene: { level, geometry } }, editor, { kind, index }, position) {
  /** @type {(text: string, edit: object) => HTMLElement} */
  const action = (text, edit) => button(text, () => editor.edit(edit));
  if (kind === "edit") return [button("Forget this edit", () => editor.order({ forget: index + 1 }))];
  if (kind === "link") return [action("Remove this way", unlink(level, index, false))];
  if (kind === "area" && position) return areaActions(level, editor, index, position);
  if (kind === "station") return [action("Add a waypoint here", { do: "add", at: position })];
  if (kind === "waypoint") {
    const tags = new Set(level.waypoints[index].tags.map((tag) => tag.claim ?? tag.kind));
    const removable = [...AIMED_TAGS, ...PLAIN_TAGS].filter((tag) => tags.has(tag));
    const untags = removable.map((tag) => action(`Untag ${tag}`, { do: "untag", at: position, tag }));
    return [action("Remove waypoint", { do: "remove", at: position }), ...untags];
  }
  if (kind !== "body") return [];
  const { name, entity, substance, position: middle } = geometry.bodies[index];
  const at = name && geometry.bodies.filter((body) => body.name === name).length === 1 ? name : middle;
  if (level.boxes.some((box) => box.entity === entity)) return [action("It is no box", { do: "no-box", at })];
  if (substance === "loose") return [action("It is a box", { do: "box", at })];
  return at === name ? [action("Keep out of it", { do: "keep-out", at })] : [];
}
