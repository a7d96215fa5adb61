// The bar that steps through a plan.

import { atStart } from "#page/bodies";
import { find, isTyping, make, part } from "#page/dom";
import { colourOfPlayer, drawPlayers, momentAt, secondsFor } from "#page/replay";
import { add, clamp, distance, UP } from "#page/vector";
import { count } from "#page/words";

/** @import { App } from "#page/app" */
/** @import { HeightCut } from "#page/height-cut" */
/** @import { Replay, Vector } from "#page/types" */

/** A player goes this far before the height cut is looked at again, which is too slow for every frame. */
const STRIDE = 48;

export class ReplayBar {
  /** @type {Replay | null} */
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

  /** @type {(title: string, replay: Replay) => void} */
  open(title, replay) {
    this.#replay = replay;
    this.#slider.max = String(replay.steps.length);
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
    if (this.#time === this.#replay?.steps.length) this.#jump(0);
    this.#run(Infinity);
  }

  /** @type {(time: number) => void} */
  #jump(time) {
    this.#time = this.#goal = clamp(time, 0, this.#replay?.steps.length ?? 0);
    this.#show();
  }

  /** @type {(goal: number) => void} */
  #run(goal) {
    this.#goal = Math.min(goal, this.#replay?.steps.length ?? 0);
    this.#app.viewport.animate(this.#advance);
  }

  /** @type {(seconds: number) => boolean} */
  #advance = (seconds) => {
    const step = this.#replay?.steps[Math.floor(this.#time)];
    if (!step) return false;
    this.#time = Math.min(this.#time + seconds / secondsFor(step), this.#goal);
    this.#show();
    return this.#time < this.#goal;
  };

  /** @returns {void} */
  #jumpCamera() {
    if (!this.#replay || !this.#follows.checked) return;
    const { scene, viewport } = this.#app;
    const { players, mover } = momentAt(scene.level, this.#replay, this.#time);
    viewport.goTo(players[mover]);
    this.#follow(players[mover], true);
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

  /** @type {(replay: Replay) => void} */
  #showChat({ players, chat = [] }) {
    const [box, said] = [part("chat"), chat.filter(({ after }) => after <= this.#time)];
    box.hidden = chat.length === 0;
    while (box.children.length > said.length) box.lastChild?.remove();
    for (const { player, text } of said.slice(box.children.length)) {
      const name = make("b", {}, `${players[player]} `);
      name.style.color = colourOfPlayer(player);
      box.append(make("p", {}, name, text));
    }
    box.scrollTop = box.scrollHeight;
  }

  /** @returns {void} */
  #show() {
    if (!this.#replay) return;
    const [{ scene, layers, viewport }, { steps }] = [this.#app, this.#replay];
    const [moment, step] = [momentAt(scene.level, this.#replay, this.#time), Math.ceil(this.#time)];
    layers.headFor(moment);
    viewport.show("players", [drawPlayers(scene.level, this.#replay, moment)]);
    if (this.#follows.checked)
      this.#follow(moment.players[moment.mover], this.#time === this.#goal && this.#time === step);
    this.#slider.valueAsNumber = this.#time;
    this.#showChat(this.#replay);
    part("replay-play").textContent = this.#time < this.#goal ? "Pause" : "Play";
    const words = part("replay-words");
    words.textContent =
      step > 0 ? `${step} of ${steps.length}: ${steps[step - 1].text}` : `At the start; ${count(steps.length, "step")}`;
    words.style.color = step > 0 ? colourOfPlayer(moment.mover) : "";
  }
}
