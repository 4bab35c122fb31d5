// Draws what the module has listed, in the order of `cli/src/window/outdoors.rs`.

import { GpuRig } from "./gpu-rig.js";
import { Program, UNITS } from "./program.js";
import { RowTexture } from "./row-texture.js";

/** @import { Core } from "./core.js" */
/** @import { Picture, Uniforms } from "./replies.js" */

/** Those of a `Draw` in `src/browser/lists.rs`. */
const DRAW_WORDS = 6;

export class Renderer {
  #gl;
  #core;
  #rows;
  /** @type {Map<number, GpuRig>} */
  #rigs = new Map();
  /** @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {WebGLFramebuffer | undefined} */
  #shadows;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Core} core
   */
  constructor(gl, core) {
    this.#gl = gl;
    this.#core = core;
    this.#rows = /** @type {const} */ ([
      ["poses", new RowTexture(gl, 4)],
      ["instances", new RowTexture(gl, 4)],
      ["appearances", new RowTexture(gl, 4)],
      ["lists", new RowTexture(gl, 1)],
    ]);
    // Metal and Direct3D take flat varyings from the first vertex, and emulate the last slowly.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {Picture} picture From the module's last reply. */
  draw(picture) {
    for (const [name, rows] of this.#rows) {
      this.#gl.activeTexture(this.#gl.TEXTURE0 + UNITS[name]);
      rows.write(this.#core.words(picture[name]));
    }
    // Copies, since loading a rig replaces the reply.
    const [opaque, shadow, blended] = picture.phases.map((span) => this.#core.words(span).slice());
    this.#keepRigs(picture.rigs);
    this.#drawShadows(picture, shadow);
    this.#drawScene(picture, opaque, blended);
  }

  /** @param {number[]} numbers */
  #keepRigs(numbers) {
    const wanted = new Set(numbers);
    for (const [number, rig] of this.#rigs) {
      if (wanted.has(number)) continue;
      rig.delete();
      this.#rigs.delete(number);
    }
  }

  /**
   * @param {Picture} picture
   * @param {Uint32Array} draws
   */
  #drawShadows({ shadowTexels, shadowBias, toSun }, draws) {
    const gl = this.#gl;
    this.#shadows ??= createShadowMap(gl, shadowTexels);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadows);
    gl.viewport(0, 0, shadowTexels, shadowTexels);
    this.#clearDepth(1, gl.LEQUAL);
    // Its picture is upside down, as the native one is.
    gl.frontFace(gl.CW);
    gl.polygonOffset(shadowBias, 0);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    this.#drawCharacters("shadow", draws, { "camera.view_projection": toSun });
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  /**
   * @param {Picture} picture
   * @param {Uint32Array} opaque
   * @param {Uint32Array} blended
   */
  #drawScene(picture, opaque, blended) {
    const gl = this.#gl;
    const uniforms = { ...picture.uniforms, "camera.view_projection": picture.toCamera };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.#clearDepth(0, gl.GEQUAL);
    gl.frontFace(gl.CCW);
    this.#drawCharacters("opaque", opaque, uniforms);

    gl.depthMask(false);
    gl.disable(gl.CULL_FACE);
    gl.bindVertexArray(null);
    this.#program("backdrop", []).use(uniforms);
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    gl.enable(gl.BLEND);
    this.#drawCharacters("blended", blended, uniforms);
    gl.disable(gl.BLEND);
  }

  /**
   * @param {number} furthest
   * @param {number} test
   */
  #clearDepth(furthest, test) {
    const gl = this.#gl;
    gl.depthMask(true);
    gl.depthFunc(test);
    gl.clearDepth(furthest);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {"shadow" | "opaque" | "blended"} phase
   * @param {Uint32Array} draws
   * @param {Uniforms} uniforms
   */
  #drawCharacters(phase, draws, uniforms) {
    const gl = this.#gl;
    // A crowd in many parts has hundreds of draws, so each sets only what differs from the last.
    let [lastProgram, lastSurface, wasMirrored] = /** @type {unknown[]} */ ([]);
    for (let at = 0; at < draws.length; at += DRAW_WORDS) {
      const [number, batchIndex, materialIndex, list, count, isMirrored] = draws.subarray(at, at + DRAW_WORDS);
      const rig = this.#rig(number);
      const [batch, material] = [rig.batches[batchIndex], rig.materials[materialIndex]];
      const surface = phase === "blended" ? material.whole : (material.core ?? material.whole);

      const program = this.#characterProgram(phase === "shadow", batch, surface);
      if (program !== lastProgram) program.use(uniforms);
      program.set(batch.uniforms);
      program.set({ "draw.first": list });
      if (surface !== lastSurface) {
        gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, surface.uniform);
        if (surface.defines.length > 0) material.textures.forEach((texture, unit) => this.#bind(unit, texture));
        if (material.isDoubleSided) gl.disable(gl.CULL_FACE);
        else gl.enable(gl.CULL_FACE);
      }
      if (isMirrored !== wasMirrored) gl.cullFace(isMirrored ? gl.FRONT : gl.BACK);
      [lastProgram, lastSurface, wasMirrored] = [program, surface, isMirrored];

      if (batch.morphDeltas) this.#bind(UNITS.morph_deltas, batch.morphDeltas);
      gl.bindVertexArray(batch.vertexArray);
      gl.drawElementsInstanced(gl.TRIANGLES, batch.indexCount, gl.UNSIGNED_INT, 0, Math.ceil(count / batch.copies));
    }
  }

  /**
   * Uploads it when it is first drawn.
   * @param {number} number
   */
  #rig(number) {
    let rig = this.#rigs.get(number);
    if (!rig) {
      // A unit that every draw of a new material sets again.
      this.#gl.activeTexture(this.#gl.TEXTURE0 + UNITS.base_color_map);
      this.#rigs.set(number, (rig = new GpuRig(this.#gl, this.#core, number)));
    }
    return rig;
  }

  /**
   * @param {boolean} isDepthOnly
   * @param {GpuRig["batches"][number]} batch
   * @param {{defines: string[]}} surface
   */
  #characterProgram(isDepthOnly, batch, surface) {
    const known = batch.programs[Number(isDepthOnly)];
    let program = known.get(surface);
    if (!program) {
      const depth = surface.defines.includes("MASKED") ? surface.defines : ["DEPTH"];
      const lit = [...surface.defines, "SHADOWED", ...(batch.hasTangents ? ["TANGENTS"] : [])];
      program = this.#program(isDepthOnly ? "depth" : "lit", [...batch.defines, ...(isDepthOnly ? depth : lit)]);
      known.set(surface, program);
    }
    return program;
  }

  /**
   * @param {"backdrop" | "depth" | "lit"} kind
   * @param {string[]} defines
   */
  #program(kind, defines) {
    const key = `${kind} ${defines}`;
    const program = this.#programs.get(key) ?? new Program(this.#gl, kind, defines);
    this.#programs.set(key, program);
    return program;
  }

  /**
   * @param {number} unit
   * @param {WebGLTexture} texture
   */
  #bind(unit, texture) {
    this.#gl.activeTexture(this.#gl.TEXTURE0 + unit);
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, texture);
  }
}

/**
 * Its texture stays bound.
 * @param {WebGL2RenderingContext} gl
 * @param {number} texels
 */
function createShadowMap(gl, texels) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.activeTexture(gl.TEXTURE0 + UNITS.shadow_map);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, texels, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
