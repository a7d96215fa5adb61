// Which layers are shown, and the list in which the user chooses that.

import { Bodies } from "#page/bodies";
import { make, part, swatch } from "#page/dom";
import { levelLayers } from "#page/level-layers";
import { mapLayers } from "#page/map-layers";
import { modeLayers } from "#page/mode-layers";

/** @import { Situation } from "#page/bodies" */
/** @import { Drawing } from "#page/drawing" */
/** @import { Scene } from "#page/types" */
/** @import { Viewport } from "#page/viewport" */

/**
 * @typedef {object} Layer
 * @property {string} group
 * @property {string} title
 * @property {string} colour
 * @property {number} [count] With 0, it is not listed.
 * @property {boolean} [isOff] At first.
 * @property {Drawing[]} drawings
 * @property {() => Drawing} [drawMovers]
 */

/**
 * By title. They outlast a scene.
 * @type {Map<string, boolean>}
 */
const choices = new Map();

/** @type {(layer: Layer) => boolean} */
const isOn = (layer) => choices.get(layer.title) ?? !layer.isOff;

export class Layers {
  #layers;
  #viewport;

  /**
   * @param {Scene} scene
   * @param {Viewport} viewport
   */
  constructor(scene, viewport) {
    this.bodies = new Bodies(scene);
    this.#viewport = viewport;
    const layers = [...levelLayers(scene), ...modeLayers(scene), ...mapLayers(scene, this.bodies)];
    this.#layers = layers.filter((layer) => layer.count !== 0);
    const groups = [...new Set(this.#layers.map((layer) => layer.group))];
    part("layers").replaceChildren(...groups.map((group) => this.#list(group, scene)));
    this.#show();
  }

  /** @type {(situation: Situation) => void} */
  headFor(situation) {
    this.bodies.headFor(situation);
    this.#viewport.animate(this.#move);
  }

  /** @type {(seconds: number) => boolean} */
  #move = (seconds) => {
    const goesOn = this.bodies.move(seconds);
    this.#showMovers();
    return goesOn;
  };

  /** @returns {void} */
  #show() {
    const drawings = this.#layers.filter(isOn).flatMap((layer) => layer.drawings);
    this.#viewport.show("layers", drawings);
    this.#showMovers();
  }

  /** @returns {void} */
  #showMovers() {
    const drawings = this.#layers.filter(isOn).flatMap((layer) => layer.drawMovers?.() ?? []);
    this.#viewport.show("movers", drawings);
  }

  /** @type {(group: string, scene: Scene) => HTMLElement} */
  #list(group, { palette }) {
    const markers = palette.markers.filter((_, index) => index > 0 && palette.markerOf.includes(index));
    const key = make("p", { className: "key" }, ...markers.map((it) => make("span", {}, swatch(it.colour), it.name)));
    /** @type {(layer: Layer) => HTMLElement[]} */
    const rows = (layer) => {
      const box = make("input", { type: "checkbox", checked: isOn(layer) });
      box.onchange = () => {
        choices.set(layer.title, box.checked);
        this.#show();
      };
      const count = make("small", {}, layer.count?.toLocaleString("en") ?? "");
      const row = make("label", { className: "row" }, box, swatch(layer.colour), make("span", {}, layer.title), count);
      return layer.title === "Waypoints" ? [row, key] : [row];
    };
    return make("section", {}, make("h2", {}, group), ...this.#layers.filter((it) => it.group === group).flatMap(rows));
  }
}
