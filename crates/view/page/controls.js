// The mouse, fingers and keys that move the camera.

import { isTyping } from "#page/dom";
import { add, cross, scale, UP } from "#page/vector";

/** @import { Hit, Vector } from "#page/types" */
/** @import { Viewport } from "#page/viewport" */

/** In pixels. A pointer that moves less has clicked. */
const WOBBLE = 4;
const DEGREES_PER_PIXEL = 0.28;

/**
 * Forwards, right and up. Codes are places on the keyboard, so they suit any layout.
 * @type {Partial<Record<string, Vector>>}
 */
const KEYS = {
  KeyW: [1, 0, 0],
  KeyS: [-1, 0, 0],
  KeyD: [0, 1, 0],
  KeyA: [0, -1, 0],
  KeyE: [0, 0, 1],
  KeyQ: [0, 0, -1],
};

/**
 * @typedef {object} Clicks
 * @property {(hit: Hit | null) => void} click
 * @property {() => void} takeBack The last click has turned out to be half of a double-click.
 * @property {(hit: Hit) => void} doubleClick
 */

/** @type {(viewport: Viewport, clicks: Clicks) => void} */
export function followPointer(viewport, clicks) {
  const { canvas, camera } = viewport;
  /** @type {{ x: number, y: number, travel: number } | null} */
  let drag = null;
  let [wasDragged, wasOnCanvas] = [false, false];
  canvas.onpointerdown = (event) => {
    if (!event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { x: event.offsetX, y: event.offsetY, travel: 0 };
  };
  canvas.onpointermove = (event) => {
    if (!drag || !event.isPrimary) return;
    const [across, down] = [event.offsetX - drag.x, event.offsetY - drag.y];
    drag = { x: event.offsetX, y: event.offsetY, travel: drag.travel + Math.hypot(across, down) };
    if (event.buttons === 1 && !event.shiftKey && camera.mode !== "top") {
      camera.turn(down * DEGREES_PER_PIXEL, -across * DEGREES_PER_PIXEL);
    } else {
      const { right, up } = camera.frame;
      camera.target = add(camera.target, add(scale(up, down), right, -across), camera.grain(camera.range));
    }
    viewport.redraw();
  };
  canvas.onpointerup = () => {
    wasDragged = !drag || drag.travel >= WOBBLE;
    drag = null;
  };
  // Only mouse events count clicks, by the system's own idea of a double-click.
  addEventListener("mousedown", (event) => {
    // The first half may have been on a button that has gone since.
    if (event.detail === 2 && event.button === 0 && wasOnCanvas && !wasDragged) clicks.takeBack();
    wasOnCanvas = event.target === canvas;
  });
  canvas.onclick = (event) => {
    if (!wasDragged && event.detail <= 1) clicks.click(viewport.pick(event.offsetX, event.offsetY));
  };
  canvas.ondblclick = (event) => {
    const hit = viewport.pick(event.offsetX, event.offsetY);
    if (hit) clicks.doubleClick(hit);
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  /** @type {(event: WheelEvent) => void} */
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    if (camera.mode === "fly") camera.target = add(camera.target, camera.frame.forwards, -pixels);
    else camera.zoom(Math.exp(pixels / 700), event.offsetX, event.offsetY);
    viewport.redraw();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** @type {(viewport: Viewport) => void} */
export function followKeys(viewport) {
  /** @type {Set<Vector>} */
  const held = new Set();
  let isHurrying = false;
  /** @type {(seconds: number) => boolean} */
  const move = (seconds) => {
    const { camera } = viewport;
    const { forwards, right } = camera.frame;
    const ahead = camera.mode === "fly" ? forwards : cross(UP, right);
    const step = (camera.mode === "fly" ? 600 : camera.range * 0.6) * (isHurrying ? 3 : 1) * seconds;
    for (const [along, aside, up] of held) {
      camera.target = add(camera.target, add(add(scale(ahead, along), right, aside), UP, up), step);
    }
    return held.size > 0;
  };
  addEventListener("keydown", (event) => {
    const way = KEYS[event.code];
    isHurrying = event.shiftKey;
    if (!way || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    held.add(way);
    viewport.animate(move);
  });
  addEventListener("keyup", (event) => {
    const way = KEYS[event.code];
    isHurrying = event.shiftKey;
    if (way) held.delete(way);
  });
  addEventListener("blur", () => held.clear());
}
