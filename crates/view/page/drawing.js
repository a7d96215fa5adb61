// What is to be drawn, as plain lists. The renderer and the picker both read them.

/** @import { Colour, Subject, Vector } from "#page/types" */
/** @import { Polygon } from "#page/scene" */

/** @typedef {Polygon & { colour: Colour, subject?: Subject }} Face */
/** @typedef {{ colour: Colour, width: number, isDashed?: boolean, hasArrow?: boolean, subject?: Subject }} Pen */
/** @typedef {Pen & { from: Vector, to: Vector, heights: [number, number] }} Stroke `heights` are of its line's ends. */
/**
 * @typedef {{
 *   at: Vector, colour: Colour, radius: number, shape?: keyof typeof SHAPES, subject?: Subject, place?: Vector,
 * }} Dot With a `place`, a tool's click on it means that, and not the surface behind it.
 */
/** @typedef {{ at: Vector, text: string, colour: string, isVital?: boolean }} Caption */

/** As the shader numbers them. */
export const SHAPES = { disc: 0, ring: 1, square: 2, diamond: 3 };

/** Those that the pictures have too are the same as in `src/palette.rs`. */
export const COLOURS = {
  background: "#0e1014",
  text: "#e8eaee",
  door: "#ff7b29",
  box: "#e0b97d",
  wire: "#35e0ff",
  error: "#ff5c8a",
  warning: "#ffb454",
  note: "#9aa7bd",
  edit: "#b48cff",
  graph: "#ff66d9",
  chosen: "#5cffb1",
};

/** @type {(hex: string, opacity?: number) => Colour} */
export function colourOf(hex, opacity = 1) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
  return [red, green, blue, opacity];
}

/** It must not change once it has been drawn. Its faces are all opaque, or none is. */
export class Drawing {
  /** @type {Face[]} */
  faces = [];
  /** @type {Stroke[]} */
  strokes = [];
  /** @type {Dot[]} */
  dots = [];
  /** @type {Caption[]} */
  captions = [];

  /**
   * @param {{ lift?: number, showsThrough?: boolean, isCaps?: boolean }} [manner]
   * `lift` draws faces as if they were that much nearer.
   */
  constructor({ lift = 0, showsThrough = false, isCaps = false } = {}) {
    this.isCaps = isCaps;
    this.lift = lift;
    this.showsThrough = showsThrough;
  }

  /** @returns {boolean} */
  get isOpaque() {
    return this.faces.length > 0 && this.faces[0].colour[3] === 1;
  }

  /** @type {(polygons: Polygon[], colour: Colour, subject?: Subject) => void} */
  fill(polygons, colour, subject) {
    for (const { corners, edges, normal } of polygons) this.faces.push({ corners, edges, normal, colour, subject });
  }

  /**
   * An arrow goes on the middle stretch. The height cut hides the line only if it hides both of its ends.
   * @type {(points: Vector[], pen: Pen) => void}
   */
  trace(points, pen) {
    points.slice(1).forEach((to, index) => {
      const hasArrow = pen.hasArrow && index === (points.length - 1) >> 1;
      this.strokes.push({
        ...pen,
        from: points[index],
        to,
        hasArrow,
        heights: [points[0][2], points[points.length - 1][2]],
      });
    });
  }
}
