// The page's side of `level-view --edit`: it sends wishes, and asks for what is new.

import { button, find, isTyping, part } from "#page/dom";
import { announce } from "#page/panel";

/** @import { Editing, Scene } from "#page/types" */
/** @typedef {{ done?: string[], failed?: string, refused?: { message: string, remedy: string, misfit: string } }} Answer */

const POLL_MILLISECONDS = 500;
const GONE = "level-view has stopped, so nothing more can be edited. What was done is in MAP.toml.";

export class Editor {
  #revision = 0;
  #isBusy = false;
  /** Requests go one at a time, so that no answer overtakes another. */
  #queue = Promise.resolve();
  #onScene;

  /**
   * @param {Editing} editing
   * @param {(scene: Scene) => void} onScene
   */
  constructor(editing, onScene) {
    this.#onScene = onScene;
    this.#note(editing);
    part("history").hidden = false;
    for (const wish of ["undo", "redo"]) part(wish).onclick = () => this.#wish(wish);
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key) || isTyping(event)) return;
      event.preventDefault();
      part(key === "y" || event.shiftKey ? "redo" : "undo").click();
    });
    this.#poll();
  }

  /** @type {(edit: object) => void} */
  edit(edit) {
    const force = button("Keep it anyway", () => this.edit({ ...edit, force: true }));
    this.#wish({ order: { edit } }, force);
  }

  /** @type {(order: object) => void} */
  order(order) {
    this.#wish({ order });
  }

  /** @type {(wish: object | string, force?: HTMLElement) => void} */
  #wish(wish, force) {
    if (this.#isBusy) return announce("The last edit is still being tried, so that click was left out.", "fault");
    this.#isBusy = true;
    announce("Trying it…");
    const address = `revisions/${this.#revision}`;
    this.#enqueue(async () => {
      const response = await fetch(address, { method: "POST", body: JSON.stringify(wish) });
      /** @type {Answer} */
      const { done, failed, refused } = response.ok ? await response.json() : { failed: await response.text() };
      await this.#fetchNews();
      this.#isBusy = false;
      if (done) announce(done.join("\n"), done.length > 1 ? "fault" : "plain");
      if (failed) announce(failed, "fault");
      if (refused)
        announce(
          `${refused.message}\n${refused.remedy}`,
          "fault",
          force && refused.misfit === "unproved" ? [force] : [],
        );
    });
  }

  /** @returns {void} */
  #poll() {
    this.#enqueue(async () => {
      if (await this.#fetchNews()) announce("The map's files have changed.");
      setTimeout(() => this.#poll(), POLL_MILLISECONDS);
    });
  }

  /** @type {(job: () => Promise<void>) => void} */
  #enqueue(job) {
    this.#queue = this.#queue.then(job).catch((/** @type {unknown} */ error) => {
      this.#isBusy = false;
      announce("");
      this.#note({ revision: this.#revision, canUndo: false, canRedo: false, problem: `${GONE}\n${error}` });
    });
  }

  /** @returns {Promise<boolean>} */
  async #fetchNews() {
    const response = await fetch(`revisions/${this.#revision}`);
    if (response.status === 204) return false;
    /** @type {{ scene: Scene, editing: Editing }} */
    const { scene, editing } = await response.json();
    this.#note(editing);
    this.#onScene(scene);
    return true;
  }

  /** @type {(editing: Editing) => void} */
  #note({ revision, canUndo, canRedo, problem }) {
    this.#revision = revision;
    find("undo", HTMLButtonElement).disabled = !canUndo;
    find("redo", HTMLButtonElement).disabled = !canRedo;
    Object.assign(part("problem"), { textContent: problem, hidden: !problem });
  }
}
