// One frame: solid faces, then those that are seen through, then lines and dots.

import { Buffers } from "#page/buffers";
import { colourOf, COLOURS } from "#page/drawing";
import { SHADERS } from "#page/shaders";
import { scale } from "#page/vector";

/** @import { Camera } from "#page/camera" */
/** @import { Drawing } from "#page/drawing" */

/** Of what is drawn although it is behind a wall. */
const HIDDEN_OPACITY = 0.35;

/** @type {(gl: WebGL2RenderingContext, sources: { vertex: string, fragment: string }) => WebGLProgram} */
function compile(gl, { vertex, fragment }) {
  const program = gl.createProgram();
  for (const [stage, source] of new Map([
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
  return program;
}

export class Renderer {
  /** @type {Map<Drawing, Buffers>} */
  #buffers = new Map();
  #gl;
  #programs;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("this browser has no WebGL 2; turn on hardware acceleration, or try another");
    this.#gl = gl;
    const { faces, strokes, dots } = SHADERS;
    this.#programs = { faces: compile(gl, faces), strokes: compile(gl, strokes), dots: compile(gl, dots) };
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(...colourOf(COLOURS.background));
  }

  /**
   * `heights` are as the shaders have them.
   * @type {(drawings: Drawing[], camera: Camera, heights: number[], seesThrough: boolean) => void}
   */
  draw(drawings, camera, heights, seesThrough) {
    const gl = this.#gl;
    const batches = this.#upload(drawings);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.CULL_FACE);
    let setManner = this.#use("faces", camera, heights);
    for (const [drawing, buffers] of batches.filter(([it]) => it.faces.length > 0)) {
      gl.bindVertexArray(buffers.faces);
      gl.depthMask(drawing.isOpaque);
      setManner(drawing.lift, 1, drawing.isCaps ? -1 : 0);
      gl.drawElements(gl.TRIANGLES, buffers.triangleIndices, gl.UNSIGNED_INT, 0);
      gl.depthMask(false);
      if (buffers.edgeIndices === 0) continue;
      setManner(drawing.lift, 1, 1);
      gl.drawElements(gl.LINES, buffers.edgeIndices, gl.UNSIGNED_INT, 4 * buffers.triangleIndices);
    }
    gl.disable(gl.CULL_FACE);
    for (const kind of /** @type {const} */ (["strokes", "dots"])) {
      setManner = this.#use(kind, camera, heights);
      for (const [drawing, buffers] of batches.filter(([it]) => it[kind].length > 0)) {
        gl.bindVertexArray(buffers[kind]);
        for (const isHidden of seesThrough || drawing.showsThrough ? [true, false] : [false]) {
          gl.depthFunc(isHidden ? gl.GREATER : gl.LEQUAL);
          setManner(0, isHidden ? HIDDEN_OPACITY : 1, 0);
          gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, drawing[kind].length);
        }
      }
    }
  }

  /**
   * The opaque ones come first.
   * @type {(drawings: Drawing[]) => [Drawing, Buffers][]}
   */
  #upload(drawings) {
    const old = this.#buffers;
    this.#buffers = new Map(drawings.map((it) => [it, old.get(it) ?? new Buffers(this.#gl, it)]));
    for (const [drawing, buffers] of old) if (!this.#buffers.has(drawing)) buffers.free();
    return [...this.#buffers].sort(([a], [b]) => Number(b.isOpaque) - Number(a.isOpaque));
  }

  /** @type {(kind: keyof typeof SHADERS, camera: Camera, heights: number[]) => (...manner: number[]) => void} */
  #use(kind, camera, heights) {
    const [gl, program, { eye, forwards }] = [this.#gl, this.#programs[kind], camera.frame];
    /** @type {(name: string) => WebGLUniformLocation | null} */
    const uniform = (name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.uniformMatrix4fv(uniform("view"), true, camera.matrix());
    gl.uniform4fv(uniform("eye"), camera.mode === "top" ? [...scale(forwards, -1), 0] : [...eye, 1]);
    gl.uniform3f(uniform("screen"), camera.width, camera.height, camera.grain(1));
    gl.uniform4fv(uniform("heights"), heights);
    return (...manner) => gl.uniform3fv(uniform("manner"), manner);
  }
}
