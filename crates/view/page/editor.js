// The page's side of `level-view --edit`: it sends changes, and asks for what is new.

import { button, find, isTyping, part } from "#page/dom";
import { announce, clearNotices, clearOldNotices, warn } from "#page/notices";
import { place } from "#page/words";

/** @import { Editing, Scene, Vector } from "#page/types" */
/** @typedef {{ do: string, from?: Vector, to?: Vector, [key: string]: unknown }} Edit As MAP.toml has it. */
/** @typedef {{ done?: string[], failed?: string, refused?: { message: string, remedy: string, misfit: string } }} Answer */

/**
 * @typedef {object} Change
 * @property {"undo" | "redo" | { order: object }} body
 * @property {Edit} [edit] The one that it orders.
 * @property {Promise<unknown>} [hold] It is not sent before this.
 * @property {boolean} [isByNumber] Then any change before it could make it mean something else.
 */

const POLL_MILLISECONDS = 500;
/** The usual limit for a double-click. A page is not told the system's own. */
const DOUBLE_CLICK_MILLISECONDS = 500;
const SILENT =
  "level-view does not answer, and the page keeps trying. What was done is in MAP.toml.\n" +
  "If you have started it again, open the new address that it printed.";
const REPLACED =
  "level-view was started again, and this page's address is no longer valid. What was done is in MAP.toml.\n" +
  "Open the new address that it printed.";

export class Editor {
  /** That of the scene on show. */
  #editing;
  /** The server's revision, as far as this page's own changes account for it. */
  #expected;
  /** The last revision that something else made. A change that was asked for earlier was meant for another level. */
  #foreign = 0;
  /** @type {string | null} */
  #outage = null;
  /** @type {Set<Change>} */
  #waiting = new Set();
  /** Requests go one at a time, so that no answer overtakes another. */
  #queue = Promise.resolve();
  #onScene;

  /**
   * @param {Editing} editing
   * @param {(scene: Scene) => void} onScene
   */
  constructor(editing, onScene) {
    this.#onScene = onScene;
    this.#editing = editing;
    this.#expected = editing.revision;
    this.#showState();
    part("history").hidden = false;
    for (const body of /** @type {const} */ (["undo", "redo"])) {
      part(body).onclick = () => {
        clearNotices();
        this.#submit({ body });
      };
    }
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key) || isTyping(event)) return;
      event.preventDefault();
      // A key that is held would go on undoing long after it was let go.
      if (event.repeat && this.#waiting.size > 0) return;
      part(key === "y" || event.shiftKey ? "redo" : "undo").click();
    });
    this.#poll();
  }

  /** @type {(edit: Edit) => void} */
  edit(edit) {
    this.#submit({ body: { order: { edit } }, edit });
  }

  /**
   * The edit waits until the click can no longer become a double-click. Returns what takes it back till then.
   * @type {(edit: Edit) => () => void}
   */
  editByClick(edit) {
    const hold = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MILLISECONDS));
    const change = { body: { order: { edit } }, edit, hold };
    this.#submit(change);
    return () => this.#drop(change);
  }

  /** @type {(number: number) => void} */
  forget(number) {
    this.#submit({ body: { order: { forget: number } }, isByNumber: true });
  }

  /** @type {(order: object) => void} */
  order(order) {
    this.#submit({ body: { order } });
  }

  /** @type {(change: Change) => void} */
  #submit(change) {
    // What is still on show gets clicked twice, and a second `remove` would take a neighbour.
    const isRepeat = [...this.#waiting].some(({ body }) => JSON.stringify(body) === JSON.stringify(change.body));
    if (isRepeat && typeof change.body !== "string") return;
    if (this.#waiting.size === 0) clearOldNotices();
    this.#waiting.add(change);
    this.#showState();
    const seen = this.#editing.revision;
    this.#enqueue(async () => {
      await change.hold;
      if (!this.#waiting.has(change)) return;
      try {
        const answer = await this.#send(change, change.isByNumber || seen < this.#foreign ? seen : this.#expected);
        if (answer.done) this.#expected++;
        await this.#fetchNews();
        this.#tell(answer, change.edit);
      } finally {
        this.#drop(change);
      }
    });
  }

  /** @type {(change: Change) => void} */
  #drop(change) {
    this.#waiting.delete(change);
    this.#showState();
  }

  /** @type {(change: Change, revision: number) => Promise<Answer>} */
  async #send({ body }, revision) {
    try {
      const response = await fetch(`revisions/${revision}`, { method: "POST", body: JSON.stringify(body) });
      if (response.ok) return await response.json();
      return { failed: `That was not done. ${await response.text()}`.trim() };
    } catch {
      return { failed: "level-view did not answer, so that may not have been done." };
    }
  }

  /** @type {(answer: Answer, edit?: Edit) => void} */
  #tell({ done, failed, refused }, edit) {
    if (done?.length === 1) return announce(done[0]);
    if (!refused) return warn(failed ?? done?.join("\n") ?? "");
    const isUnproved = edit && refused.misfit === "unproved";
    warn(`${refused.message}\n${refused.remedy}`, isUnproved ? this.#insteadOf(edit) : []);
  }

  /**
   * What can be done about a link that no player can take.
   * @type {(link: Edit) => HTMLElement[]}
   */
  #insteadOf(link) {
    const force = button("Keep it anyway", () => this.edit({ ...link, force: true }));
    if (!link.both_ways || !link.from || !link.to) return [force];
    /** @type {(from: Vector, to: Vector) => HTMLElement} */
    const oneWay = (from, to) =>
      button(`Link only ${place(from)} → ${place(to)}`, () => this.edit({ ...link, from, to, both_ways: false }));
    return [oneWay(link.from, link.to), oneWay(link.to, link.from), force];
  }

  /** @returns {void} */
  #poll() {
    this.#enqueue(() =>
      this.#fetchNews().finally(() => {
        // A token that is refused once is never good again.
        if (this.#outage !== REPLACED) setTimeout(() => this.#poll(), POLL_MILLISECONDS);
      }),
    );
  }

  /** @type {(job: () => Promise<void>) => void} */
  #enqueue(job) {
    this.#queue = this.#queue.then(job).catch(reportError);
  }

  /** @returns {Promise<void>} */
  async #fetchNews() {
    /** @type {{ scene: Scene, editing: Editing } | undefined} */
    let news;
    try {
      const response = await fetch(`revisions/${this.#editing.revision}`);
      if (response.status === 200) news = await response.json();
      if (response.status === 403) this.#outage = REPLACED;
      else this.#outage = response.ok ? null : SILENT;
    } catch {
      this.#outage ??= SILENT;
    }
    if (news) this.#editing = news.editing;
    this.#showState();
    if (!news) return;
    const isForeign = news.editing.revision !== this.#expected;
    if (isForeign) this.#foreign = this.#expected = news.editing.revision;
    this.#onScene(news.scene);
    // The buttons of a remark may be about the old scene's ids.
    announce(isForeign ? "The map's files have changed." : "");
  }

  /** @returns {void} */
  #showState() {
    const { canUndo, canRedo, problem } = this.#editing;
    find("undo", HTMLButtonElement).disabled = !canUndo || this.#outage !== null;
    find("redo", HTMLButtonElement).disabled = !canRedo || this.#outage !== null;
    const waiting = this.#waiting.size;
    setText(part("pending"), ["", "Trying it…"][waiting] ?? `Trying ${waiting} changes…`);
    setText(part("problem"), this.#outage ?? problem ?? "");
  }
}

/**
 * Writing the same text at each poll would end a selection in it, and have it read aloud again.
 * @type {(element: HTMLElement, text: string) => void}
 */
function setText(element, text) {
  if (element.textContent !== text) Object.assign(element, { textContent: text, hidden: text === "" });
}
