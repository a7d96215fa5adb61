// Names over the picture, on a canvas of their own. Where two would overlap, the earlier stays.

import { COLOURS } from "#page/drawing";
import { isWithin } from "#page/picking";

/** @import { Camera } from "#page/camera" */
/** @import { Caption } from "#page/drawing" */
/** @import { Cut } from "#page/picking" */

/** In pixels, from one caption to the next. */
const LINE = 26;
const LONGEST = 32;

/** @type {(canvas: HTMLCanvasElement, captions: Caption[], camera: Camera, cut: Cut) => void} */
export function drawCaptions(canvas, captions, camera, cut) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", lineJoin: "round", lineWidth: 3 });
  pen.strokeStyle = COLOURS.background;
  const project = camera.projection();
  /** @type {{ x: number, y: number, reach: number }[]} */
  const taken = [];
  for (const { at, text, colour, isVital } of captions.toSorted((a, b) => Number(!a.isVital) - Number(!b.isVital))) {
    const [x, y, depth] = project(at);
    const isTooFar = camera.mode === "fly" && depth > 1200 && !isVital;
    if (depth < camera.near || isTooFar || !(isVital || isWithin(at, cut))) continue;
    const short = text.length > LONGEST ? `${text.slice(0, LONGEST - 1)}…` : text;
    const reach = pen.measureText(short).width / 2 + 14;
    if (taken.some((it) => Math.abs(it.x - x) < it.reach + reach && Math.abs(it.y - y) < LINE)) continue;
    taken.push({ x, y, reach });
    pen.fillStyle = colour;
    pen.strokeText(short, x, y - 10);
    pen.fillText(short, x, y - 10);
  }
}
