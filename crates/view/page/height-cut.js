// The two sliders that hide what is above and below, to see indoors.

import { find, part } from "#page/dom";
import { clamp, least } from "#page/vector";

/** @import { Scene, Vector } from "#page/types" */
/** @import { Viewport } from "#page/viewport" */

/** Over a floor, for a cut that leaves its doors whole and takes its ceiling. */
const HEADROOM = 112;
const SAMPLES = 40;

export class HeightCut {
  #sliders = [find("cut-low", HTMLInputElement), find("cut-high", HTMLInputElement)];
  #viewport;

  /** @param {Viewport} viewport */
  constructor(viewport) {
    this.#viewport = viewport;
    for (const slider of this.#sliders) slider.oninput = () => this.#apply();
  }

  /**
   * The user's cut outlasts a scene.
   * @type {(scene: Scene, isFirst: boolean) => void}
   */
  suit({ level, findings, heights }, isFirst) {
    const floors = level.waypoints.map(({ position }) => position[2]).sort((a, b) => a - b);
    const [lowest, highest] = [floors[0], floors[floors.length - 1]];
    const all = [lowest, highest, ...findings.map(({ position }) => position[2]), ...heights.flatMap((it) => it ?? [])];
    const range = { min: String(Math.floor(Math.min(...all)) - 64), max: String(Math.ceil(Math.max(...all)) + 512) };
    const [low, high] = isFirst ? [heights[0] ?? -Infinity, heights[1] ?? this.#clearest(level)] : this.#viewport.cut;
    for (const slider of this.#sliders) Object.assign(slider, range);
    this.#viewport.floorHeights = [lowest, highest];
    this.#set(low, high);
  }

  /**
   * Moves the cut so that what stands at a place is in view, and not under another storey.
   * @type {(point: Vector, height?: number) => void}
   */
  uncover([x, y, z], height = 8) {
    const [low, high] = this.#viewport.cut;
    const isCovered =
      z + height > high || !this.#viewport.isClear([x, y, Math.min(high, z + 4096)], [x, y, z + HEADROOM]);
    this.#set(Math.min(low, z - 32), isCovered ? z + HEADROOM : high);
  }

  /**
   * Above all waypoints, unless that leaves most of them under roofs.
   * @type {(level: Scene["level"]) => number}
   */
  #clearest({ waypoints }) {
    const all = waypoints.map(({ position }) => position).sort((a, b) => b[2] - a[2]);
    const samples = all.filter((_, index) => index % Math.ceil(all.length / SAMPLES) === 0);
    /** @type {(cut: number) => number} */
    const hidden = (cut) =>
      samples.filter(([x, y, z]) => z > cut || !this.#viewport.isClear([x, y, cut], [x, y, z + 8])).length;
    const cuts = [0, 0.1, 0.25, 0.5, 0.75].map((share) => samples[Math.floor(share * samples.length)][2] + HEADROOM);
    return hidden(cuts[0]) < samples.length / 2 ? cuts[0] : (least(cuts, hidden) ?? cuts[0]);
  }

  /** @type {(...heights: number[]) => void} */
  #set(...heights) {
    this.#sliders.forEach((slider, end) => {
      slider.valueAsNumber = clamp(heights[end], Number(slider.min), Number(slider.max));
    });
    this.#apply();
  }

  /** @returns {void} */
  #apply() {
    const [low, high] = this.#sliders;
    const cut = /** @type {[number, number]} */ ([
      low.value === low.min ? -Infinity : low.valueAsNumber,
      high.value === high.max ? Infinity : high.valueAsNumber,
    ]);
    ["cut-low-value", "cut-high-value"].forEach((id, end) => {
      part(id).textContent = Number.isFinite(cut[end]) ? String(cut[end]) : "off";
    });
    this.#viewport.cut = cut;
    this.#viewport.redraw();
  }
}
