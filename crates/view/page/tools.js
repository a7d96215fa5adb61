// What clicks do. A tool asks for one place after another, and then acts.

import { isTyping, offer, part } from "#page/dom";
import { rings } from "#page/highlight";
import { announce, clearNotices } from "#page/notices";
import { showCard } from "#page/panel";
import { answer, drawAnswer, pointOf } from "#page/route";
import { distance } from "#page/vector";

/** @import { App } from "#page/app" */
/** @import { Hit } from "#page/types" */

/**
 * @typedef {object} Tool
 * @property {() => string[]} asks What each click is for.
 * @property {(hits: Hit[]) => string | undefined} [objection] Why the last of the clicks so far does not count.
 * @property {(hits: Hit[]) => (() => void) | void} act May return what takes the act back.
 * @property {HTMLElement} [option]
 */

/** @type {(app: App) => Record<string, Tool>} */
export const viewingTools = (app) => ({
  select: {
    asks: () => ["Click for details. Drag to turn, right-drag to pan, scroll to zoom, or move with W A S D Q E."],
    act: ([{ subject, point }]) => {
      app.select(subject, point);
    },
  },
  route: {
    asks: () => ["Click where the route begins.", "Click where it ends."],
    act: (hits) => {
      const result = answer(app.scene, hits, (from, to) => app.viewport.isClear(from, to));
      app.select(null);
      app.viewport.show("route", [drawAnswer(app.scene.level, result), rings(hits.map(pointOf))]);
      showCard(app, result.card);
      return () => app.deselect();
    },
  },
});

export class Toolbar {
  /** @type {Hit[]} */
  #hits = [];
  /**
   * The hits before the last click, and what takes back the act that it set off.
   * @type {{ hits: Hit[], undo?: (() => void) | void } | null}
   */
  #last = null;
  #app;
  #tool;

  /**
   * @param {App} app
   * @param {Record<string, Tool>} tools
   */
  constructor(app, tools) {
    this.#app = app;
    this.#tool = tools.select;
    const choose = offer(part("tools"), Object.keys(tools), (name) => {
      this.#tool = tools[name];
      part("tool-option").replaceChildren(this.#tool.option ?? "");
      this.#reset();
    });
    choose("select");
    part("tool-option").onchange = () => this.#reset();
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || isTyping(event)) return;
      if (this.#hits.length > 0) return this.#reset();
      choose("select");
      app.deselect();
      clearNotices();
    });
  }

  /** @type {(hit: Hit | null) => void} */
  click(hit) {
    this.#last = null;
    if (!hit) return this.#hits.length > 0 ? undefined : this.#app.deselect();
    const [before, hits] = [this.#hits, [...this.#hits, hit]];
    const objection = this.#tool.objection?.(hits);
    announce(objection ?? "", "fault");
    const isComplete = !objection && hits.length === this.#tool.asks().length;
    if (!objection) this.#show(isComplete ? [] : hits);
    this.#last = { hits: before, undo: isComplete ? this.#tool.act(hits) : undefined };
  }

  /** @returns {void} */
  takeBack() {
    if (!this.#last) return;
    this.#last.undo?.();
    this.#reset(this.#last.hits);
    announce("");
  }

  /**
   * An earlier edit may arrive between two clicks of the next. Those go on, unless their waypoint has gone.
   * @returns {void}
   */
  suitScene() {
    const { waypoints } = this.#app.scene.level;
    /** @type {(hits: Hit[]) => Hit[]} */
    const renumbered = (hits) =>
      hits.flatMap((hit) => {
        if (hit.subject.kind !== "waypoint") return hit;
        const index = waypoints.findIndex(({ position }) => distance(position, hit.point) < 1);
        return index < 0 ? [] : { ...hit, subject: { ...hit.subject, index } };
      });
    if (this.#last) this.#last.hits = renumbered(this.#last.hits);
    this.#show(renumbered(this.#hits));
  }

  /** @type {(hits?: Hit[]) => void} */
  #reset(hits = []) {
    this.#last = null;
    this.#show(hits);
  }

  /** @type {(hits: Hit[]) => void} */
  #show(hits) {
    this.#hits = hits;
    part("hint").textContent = this.#tool.asks()[hits.length];
    this.#app.viewport.show("clicks", [rings(hits.map(pointOf))]);
  }
}
