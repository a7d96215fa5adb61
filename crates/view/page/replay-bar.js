// The bar that steps through a plan.

import { atStart } from "#page/bodies";
import { find, isTyping, make, part } from "#page/dom";
import { colourOfPlayer, drawPlayers, momentAt, secondsFor } from "#page/replay";
import { clamp } from "#page/vector";
import { count } from "#page/words";

/** @import { App } from "#page/app" */
/** @import { Replay } from "#page/types" */

export class ReplayBar {
  /** @type {Replay | null} */
  #replay = null;
  #time = 0;
  /** The time at which it will stop. */
  #goal = 0;
  #slider = find("replay-time", HTMLInputElement);
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const back = () => this.#jump(Math.ceil(this.#time) - 1);
    const next = () => {
      this.#jump(Math.min(this.#goal, Math.ceil(this.#time)));
      this.#run(this.#time + 1);
    };
    part("replay-back").onclick = back;
    part("replay-next").onclick = next;
    part("replay-play").onclick = () => this.#playOrPause();
    part("replay-close").onclick = () => this.close();
    this.#slider.oninput = () => this.#jump(this.#slider.valueAsNumber);
    addEventListener("keydown", (event) => {
      if (!this.#replay || isTyping(event) || event.target instanceof HTMLInputElement) return;
      if (event.key === "ArrowLeft") back();
      if (event.key === "ArrowRight") next();
    });
  }

  /** @type {(title: string, replay: Replay) => void} */
  open(title, replay) {
    this.#replay = replay;
    this.#slider.max = String(replay.beats.length);
    part("replay-title").textContent = title;
    part("replay").hidden = false;
    part("chat").replaceChildren();
    this.#jump(0);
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
    if (this.#time === this.#replay?.beats.length) this.#jump(0);
    this.#run(Infinity);
  }

  /** @type {(time: number) => void} */
  #jump(time) {
    this.#time = this.#goal = clamp(time, 0, this.#replay?.beats.length ?? 0);
    this.#show();
  }

  /** @type {(goal: number) => void} */
  #run(goal) {
    this.#goal = Math.min(goal, this.#replay?.beats.length ?? 0);
    this.#app.viewport.animate(this.#advance);
  }

  /** @type {(seconds: number) => boolean} */
  #advance = (seconds) => {
    const beat = this.#replay?.beats[Math.floor(this.#time)];
    if (!beat) return false;
    this.#time = Math.min(this.#time + seconds / secondsFor(beat), this.#goal);
    this.#show();
    return this.#time < this.#goal;
  };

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
    const [{ scene, layers, viewport }, { beats }] = [this.#app, this.#replay];
    const [moment, step] = [momentAt(scene.level, this.#replay, this.#time), Math.ceil(this.#time)];
    layers.headFor(moment);
    viewport.show("players", [drawPlayers(scene.level, this.#replay, moment)]);
    if (find("replay-follow", HTMLInputElement).checked) viewport.goTo(moment.players[moment.mover]);
    this.#slider.valueAsNumber = this.#time;
    this.#showChat(this.#replay);
    part("replay-play").textContent = this.#time < this.#goal ? "Pause" : "Play";
    const words = part("replay-words");
    words.textContent =
      step > 0
        ? `${step} of ${beats.length}: ${beats[step - 1].words}`
        : `At the start; ${count(beats.length, "step")}`;
    words.style.color = step > 0 ? colourOfPlayer(moment.mover) : "";
  }
}
