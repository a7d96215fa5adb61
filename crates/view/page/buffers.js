// A drawing on the graphics card: one batch for each program, so one call draws all of a kind.

import { SHAPES } from "#page/drawing";
import { SHADERS } from "#page/shaders";

/** @import { Drawing } from "#page/drawing" */

export class Buffers {
  /** @type {WebGLBuffer[]} */
  #owned = [];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Drawing} drawing
   */
  constructor(gl, { faces, strokes, dots }) {
    this.gl = gl;
    const { vertices, triangles, edges } = meshOf(faces);
    this.triangleIndices = triangles.length;
    this.edgeIndices = edges.length;
    this.faces = this.#batch("faces", vertices);
    this.#fill(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(triangles.concat(edges)));
    const ofStrokes = strokes.flatMap(({ from, to, heights, colour, width, isDashed = false, hasArrow = false }) =>
      [from, to, colour, width, Number(isDashed), Number(hasArrow), heights].flat(),
    );
    this.strokes = this.#batch("strokes", ofStrokes);
    const ofDots = dots.flatMap(({ at, colour, radius, shape = "disc" }) => [at, colour, radius, SHAPES[shape]].flat());
    this.dots = this.#batch("dots", ofDots);
  }

  /** @type {(target: GLenum, numbers: Float32Array | Uint32Array) => void} */
  #fill(target, numbers) {
    const buffer = this.gl.createBuffer();
    this.#owned.push(buffer);
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, numbers, this.gl.STATIC_DRAW);
  }

  /** @type {(kind: keyof typeof SHADERS, numbers: number[]) => WebGLVertexArrayObject} */
  #batch(kind, numbers) {
    const { gl } = this;
    const [batch, { attributes }] = [gl.createVertexArray(), SHADERS[kind]];
    gl.bindVertexArray(batch);
    this.#fill(gl.ARRAY_BUFFER, new Float32Array(numbers));
    /** @type {(sizes: number[]) => number} */
    const bytes = (sizes) => sizes.reduce((sum, size) => sum + 4 * size, 0);
    attributes.forEach((size, index) => {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, size, gl.FLOAT, false, bytes(attributes), bytes(attributes.slice(0, index)));
      gl.vertexAttribDivisor(index, kind === "faces" ? 0 : 1);
    });
    return batch;
  }

  /** @returns {void} */
  free() {
    for (const buffer of this.#owned) this.gl.deleteBuffer(buffer);
    for (const batch of [this.faces, this.strokes, this.dots]) this.gl.deleteVertexArray(batch);
  }
}

/** @type {(faces: Drawing["faces"]) => Record<"vertices" | "triangles" | "edges", number[]>} */
function meshOf(faces) {
  /** @type {ReturnType<typeof meshOf>} */
  const mesh = { vertices: [], triangles: [], edges: [] };
  let first = 0;
  for (const { corners, edges, normal, colour } of faces) {
    corners.forEach((corner, index) => {
      mesh.vertices.push(...corner, ...normal, ...colour);
      if (index >= 2) mesh.triangles.push(first, first + index, first + index - 1);
      if (edges[index]) mesh.edges.push(first + index, first + ((index + 1) % corners.length));
    });
    first += corners.length;
  }
  return mesh;
}
