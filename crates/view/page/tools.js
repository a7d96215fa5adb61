// What clicks do. A tool asks for one place after another, and then acts.

import { isTyping, offer, part } from "#page/dom";
import { rings } from "#page/highlight";
import { announce, showCard } from "#page/panel";
import { answer, drawAnswer, pointOf } from "#page/route";

/** @import { App } from "#page/app" */
/** @import { Hit } from "#page/types" */

/**
 * @typedef {object} Tool
 * @property {() => string[]} asks What each click is for.
 * @property {(hits: Hit[]) => void} act
 * @property {HTMLElement} [option]
 */

/** @type {(app: App) => Record<string, Tool>} */
export const viewingTools = (app) => ({
  select: {
    asks: () => ["Click for details. Drag to turn, right-drag to pan, scroll to zoom, or move with W A S D Q E."],
    act: ([{ subject, point }]) => app.select(subject, point),
  },
  route: {
    asks: () => ["Click where the route begins.", "Click where it ends."],
    act: (hits) => {
      const result = answer(app.scene, hits, (from, to) => app.viewport.isClear(from, to));
      app.select(null);
      app.viewport.show("route", [drawAnswer(app.scene.level, result), rings(hits.map(pointOf))]);
      showCard(app, result.card);
    },
  },
});

export class Toolbar {
  /** @type {Hit[]} */
  #hits = [];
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
      this.reset();
    });
    choose("select");
    part("tool-option").onchange = () => this.reset();
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || isTyping(event)) return;
      if (this.#hits.length > 0) return this.reset();
      choose("select");
      app.deselect();
      announce("");
    });
  }

  /** @type {(hit: Hit | null) => void} */
  click(hit) {
    if (!hit) return this.#hits.length > 0 ? undefined : this.#app.deselect();
    const hits = [...this.#hits, hit];
    const isComplete = hits.length === this.#tool.asks().length;
    this.reset(isComplete ? [] : hits);
    if (isComplete) this.#tool.act(hits);
  }

  /** @type {(hits?: Hit[]) => void} */
  reset(hits = []) {
    this.#hits = hits;
    part("hint").textContent = this.#tool.asks()[hits.length];
    this.#app.viewport.show("clicks", [rings(hits.map(pointOf))]);
  }
}
