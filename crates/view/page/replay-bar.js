// The bar that steps through a plan or a match.

import { atStart } from "#page/bodies";
import { find, isTyping, make, part } from "#page/dom";
import { add, clamp, distance, UP } from "#page/vector";

/** @import { App } from "#page/app" */
/** @import { Situation } from "#page/bodies" */
/** @import { Drawing } from "#page/drawing" */
/** @import { HeightCut } from "#page/height-cut" */
/** @import { Vector } from "#page/types" */

/**
 * Something to step through. Time is counted in its steps.
 * @typedef {object} Playback
 * @property {number} length
 * @property {{ after: number, name: string, colour: string, text: string }[]} chat
 * @property {(step: number) => number} secondsOf
 * @property {(time: number) => { situation: Situation, drawing: Drawing, focus: Vector, words: string, colour: string }} at
 */

/** A player goes this far before the height cut is looked at again, which is too slow for every frame. */
const STRIDE = 48;

export class ReplayBar {
  /** @type {Playback | null} */
  #replay = null;
  #time = 0;
  /** The time at which it will stop. */
  #goal = 0;
  #slider = find("replay-time", HTMLInputElement);
  #follows = find("replay-follow", HTMLInputElement);
  /**
   * Where the player was when the height cut last followed.
   * @type {Vector | null}
   */
  #uncovered = null;
  #app;
  #heightCut;

  /**
   * @param {App} app
   * @param {HeightCut} heightCut
   */
  constructor(app, heightCut) {
    this.#app = app;
    this.#heightCut = heightCut;
    const back = () => this.#jump(Math.ceil(this.#time) - 1);
    const next = () => {
      // A step that is under way is skipped, and one that was paused is played to its end.
      if (this.#time < this.#goal) this.#jump(Math.floor(this.#time) + 1);
      this.#run(Math.floor(this.#time) + 1);
    };
    part("replay-back").onclick = back;
    part("replay-next").onclick = next;
    part("replay-play").onclick = () => this.#playOrPause();
    part("replay-close").onclick = () => this.close();
    this.#slider.oninput = () => this.#jump(this.#slider.valueAsNumber);
    this.#follows.onchange = () => this.#jumpCamera();
    addEventListener("keydown", (event) => {
      const step = { ArrowLeft: back, ArrowRight: next }[event.key];
      if (!step || !this.#replay || isTyping(event) || event.altKey || event.metaKey) return;
      // A slider that has the focus would move as well. It still has the other two arrows.
      event.preventDefault();
      step();
    });
  }

  /** @type {(title: string, replay: Playback) => void} */
  open(title, replay) {
    this.#replay = replay;
    this.#slider.max = String(replay.length);
    part("replay-title").textContent = title;
    part("replay").hidden = false;
    part("chat").replaceChildren();
    this.#jump(0);
    this.#jumpCamera();
  }

  /**
   * The user has sent the camera elsewhere, and a plan that is playing would fetch it back at once.
   * @returns {void}
   */
  letGo() {
    if (this.#replay && this.#time < this.#goal) this.#follows.checked = false;
  }

  /** @returns {void} */
  close() {
    if (this.#replay) this.#app.layers.headFor(atStart(this.#app.scene.level));
    this.#replay = null;
    part("replay").hidden = part("chat").hidden = true;
    this.#app.viewport.show("players", []);
  }

  /** @returns {void} */
  #playOrPause() {
    if (this.#time < this.#goal) return this.#jump(this.#time);
    if (this.#time === this.#replay?.length) this.#jump(0);
    this.#run(Infinity);
  }

  /** @type {(time: number) => void} */
  #jump(time) {
    this.#time = this.#goal = clamp(time, 0, this.#replay?.length ?? 0);
    this.#show();
  }

  /** @type {(goal: number) => void} */
  #run(goal) {
    this.#goal = Math.min(goal, this.#replay?.length ?? 0);
    this.#app.viewport.animate(this.#advance);
  }

  /** @type {(seconds: number) => boolean} */
  #advance = (seconds) => {
    if (!this.#replay || this.#time >= this.#replay.length) return false;
    this.#time = Math.min(this.#time + seconds / this.#replay.secondsOf(Math.floor(this.#time)), this.#goal);
    this.#show();
    return this.#time < this.#goal;
  };

  /** @returns {void} */
  #jumpCamera() {
    if (!this.#replay || !this.#follows.checked) return;
    const { focus } = this.#replay.at(this.#time);
    this.#app.viewport.goTo(focus);
    this.#follow(focus, true);
  }

  /**
   * The camera turns only while the player is at rest, and keeps the range that the user gives it.
   * @type {(feet: Vector, isAtRest: boolean) => void}
   */
  #follow(feet, isAtRest) {
    const { scene, viewport } = this.#app;
    const height = scene.level.player.standing_height;
    viewport.camera.target = add(feet, UP, height / 2);
    if (isAtRest || !this.#uncovered || distance(this.#uncovered, feet) > STRIDE) {
      this.#heightCut.uncover(feet, height);
      this.#uncovered = feet;
    }
    if (isAtRest) viewport.lookOverWalls();
  }

  /** @type {(replay: Playback) => void} */
  #showChat({ chat }) {
    const [box, said] = [part("chat"), chat.filter(({ after }) => after <= this.#time)];
    box.hidden = chat.length === 0;
    while (box.children.length > said.length) box.lastChild?.remove();
    for (const { name, colour, text } of said.slice(box.children.length)) {
      const speaker = make("b", {}, `${name} `);
      speaker.style.color = colour;
      box.append(make("p", {}, speaker, text));
    }
    box.scrollTop = box.scrollHeight;
  }

  /** @returns {void} */
  #show() {
    if (!this.#replay) return;
    const { situation, drawing, focus, words, colour } = this.#replay.at(this.#time);
    this.#app.layers.headFor(situation);
    this.#app.viewport.show("players", [drawing]);
    if (this.#follows.checked) this.#follow(focus, this.#time === this.#goal && Number.isInteger(this.#time));
    this.#slider.valueAsNumber = this.#time;
    this.#showChat(this.#replay);
    part("replay-play").textContent = this.#time < this.#goal ? "Pause" : "Play";
    part("replay-words").textContent = words;
    part("replay-words").style.color = colour;
  }
}
