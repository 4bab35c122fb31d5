// A rig's buffers, textures and materials, on the GPU. See `src/browser/upload.rs`.

import { ATTRIBUTES } from "./program.js";
import { RowTexture } from "./row-texture.js";

/** @import { Core } from "./core.js" */
/** @import { Program } from "./program.js" */
/** @import { BatchData, ImageData, Span, SurfaceData } from "./replies.js" */

/**
 * @typedef {object} VertexLayout As in `src/rig/packed.rs`.
 * @property {number} stride
 * @property {[
 *   name: keyof typeof ATTRIBUTES,
 *   count: number,
 *   type: "FLOAT" | "BYTE" | "UNSIGNED_BYTE" | "UNSIGNED_SHORT" | "UNSIGNED_INT",
 *   offset: number,
 *   readAs: "float" | "integer",
 * ][]} attributes
 */

/** @type {VertexLayout} */
const PACKED_VERTEX = {
  stride: 44,
  attributes: [
    ["in_position", 3, "FLOAT", 0, "float"],
    ["in_normal", 4, "BYTE", 12, "integer"],
    ["in_uv", 2, "FLOAT", 16, "float"],
    ["in_color", 4, "UNSIGNED_BYTE", 24, "float"],
    ["in_joints", 4, "UNSIGNED_SHORT", 28, "integer"],
    ["in_weights", 4, "UNSIGNED_SHORT", 36, "integer"],
  ],
};

/** @type {VertexLayout} */
const WIDE_VERTEX = {
  stride: 32,
  attributes: [
    ["in_more_joints", 4, "UNSIGNED_SHORT", 0, "integer"],
    ["in_more_weights", 4, "FLOAT", 8, "float"],
    ["in_morphs", 2, "UNSIGNED_INT", 24, "integer"],
  ],
};

/** @type {VertexLayout} */
const TANGENT_VERTEX = {
  stride: 12,
  attributes: [
    ["in_tangent", 4, "BYTE", 0, "float"],
    ["in_second_uv", 2, "FLOAT", 4, "float"],
  ],
};

export class GpuRig {
  #gl;
  #core;
  /** @type {(() => void)[]} */
  #deletions = [];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Core} core
   * @param {number} number
   */
  constructor(gl, core, number) {
    this.#gl = gl;
    this.#core = core;
    const data = core.ask("describeRig", { number });
    const images = data.images.map((image) => this.#image(image));
    const white = this.#texture(gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(255));

    this.batches = data.batches.map((batch) => this.#batch(batch, data.weightsRow));
    this.materials = data.materials.map((material) => ({
      whole: this.#surface(material.whole),
      /** What a blended one puts into the depth buffer. */
      core: material.core && this.#surface(material.core),
      textures: material.images.map((index) => (index === null ? white : images[index])),
      isDoubleSided: material.isDoubleSided,
    }));
  }

  delete() {
    this.#deletions.forEach((deletion) => deletion());
  }

  /**
   * @param {BatchData} batch
   * @param {number} weightsRow
   */
  #batch(batch, weightsRow) {
    const gl = this.#gl;
    const vertexArray = gl.createVertexArray();
    this.#deletions.push(() => gl.deleteVertexArray(vertexArray));
    gl.bindVertexArray(vertexArray);
    this.#buffer(gl.ELEMENT_ARRAY_BUFFER, batch.indices);
    this.#vertices(batch.vertices, PACKED_VERTEX);
    const isWide = this.#vertices(batch.wideVertices, WIDE_VERTEX);
    const hasTangents = this.#vertices(batch.tangentVertices, TANGENT_VERTEX);
    gl.bindVertexArray(null);

    const morphDeltas = isWide ? new RowTexture(gl, 4) : null;
    morphDeltas?.write(this.#core.words(batch.morphDeltas));
    const isPlain = batch.color === 0 && !batch.isAggregate;
    return {
      vertexArray,
      morphDeltas: morphDeltas && this.#texture(morphDeltas.texture),
      indexCount: batch.indices[1] / 4,
      copies: batch.copies,
      defines: ["CROWD", ...(isWide ? ["WIDE"] : []), ...(isPlain ? ["PLAIN"] : [])],
      hasTangents,
      /** @type {Map<object, Program>[]} Lit and depth-only, by the surfaces that it has been drawn with. */
      programs: [new Map(), new Map()],
      uniforms: {
        "draw.copies": batch.copies,
        "draw.weights_row": weightsRow,
        "draw.color": batch.color,
        "draw.is_aggregate": Number(batch.isAggregate),
        "draw.has_tangents": Number(hasTangents),
      },
    };
  }

  /**
   * Says whether there are any.
   * @param {Span} span
   * @param {VertexLayout} layout
   */
  #vertices(span, { stride, attributes }) {
    const gl = this.#gl;
    if (span[1] === 0) return false;
    this.#buffer(gl.ARRAY_BUFFER, span);
    for (const [name, count, type, offset, readAs] of attributes) {
      gl.enableVertexAttribArray(ATTRIBUTES[name]);
      if (readAs === "integer") gl.vertexAttribIPointer(ATTRIBUTES[name], count, gl[type], stride, offset);
      else gl.vertexAttribPointer(ATTRIBUTES[name], count, gl[type], type !== "FLOAT", stride, offset);
    }
    return true;
  }

  /** @param {SurfaceData} surface */
  #surface({ uniform, defines }) {
    return { uniform: this.#buffer(this.#gl.UNIFORM_BUFFER, uniform), defines };
  }

  /** @param {ImageData} image */
  #image({ levels, isSrgb, isTrilinear, isNearest, wrap }) {
    const gl = this.#gl;
    const texture = this.#texture(gl.createTexture());
    const longest = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    const fitting = levels.filter(([size]) => Math.max(...size) <= longest);
    fitting.forEach(([[width, height], pixels], level) => {
      const format = isSrgb ? gl.SRGB8_ALPHA8 : gl.RGBA8;
      gl.texImage2D(gl.TEXTURE_2D, level, format, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, this.#core.bytes(pixels));
    });
    const minifying = isTrilinear ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR_MIPMAP_NEAREST;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, fitting.length - 1);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minifying);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, isNearest ? gl.NEAREST : gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl[wrap[0]]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl[wrap[1]]);
    return texture;
  }

  /**
   * Takes it over, and binds it.
   * @param {WebGLTexture} texture
   */
  #texture(texture) {
    this.#deletions.push(() => this.#gl.deleteTexture(texture));
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, texture);
    return texture;
  }

  /**
   * @param {number} target
   * @param {Span} span
   */
  #buffer(target, span) {
    const gl = this.#gl;
    const buffer = gl.createBuffer();
    this.#deletions.push(() => gl.deleteBuffer(buffer));
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, this.#core.bytes(span), gl.STATIC_DRAW);
    return buffer;
  }
}
