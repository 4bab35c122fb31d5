// The native renderer's shaders, linked for WebGL.

import backdropFragment from "../../cli/shaders/backdrop.frag";
import backdropVertex from "../../cli/shaders/backdrop.vert";
import characterVertex from "../../shaders/character.vert";
import depthFragment from "../../shaders/depth.frag";
import litFragment from "../../shaders/lit.frag";
import buffers from "./buffers.glsl";
import prelude from "./prelude.glsl";

/** @import { Uniforms } from "./replies.js" */

/** The texture unit of each sampler. A material's five come first. */
export const UNITS = {
  base_color_map: 0,
  metallic_roughness_map: 1,
  normal_map: 2,
  emissive_map: 3,
  tint_map: 4,
  shadow_map: 5,
  poses: 6,
  instances: 7,
  appearances: 8,
  lists: 9,
  morph_deltas: 10,
};

export const ATTRIBUTES = {
  in_position: 0,
  in_normal: 1,
  in_uv: 2,
  in_color: 3,
  in_joints: 4,
  in_weights: 5,
  in_more_joints: 6,
  in_more_weights: 7,
  in_morphs: 8,
  in_tangent: 9,
  in_second_uv: 10,
};

const SOURCES = {
  backdrop: [backdropVertex, backdropFragment],
  depth: [characterVertex + buffers, depthFragment],
  lit: [characterVertex + buffers, litFragment],
};

export class Program {
  #gl;
  #program;
  /** @type {Map<string, {type: number, location: WebGLUniformLocation | null, last?: number | number[]}>} */
  #uniforms = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {keyof typeof SOURCES} kind
   * @param {string[]} defines
   */
  constructor(gl, kind, defines) {
    this.#gl = gl;
    const head = `#version 300 es\n${defines.map((name) => `#define ${name}\n`).join("")}${prelude}`;
    const program = (this.#program = link(gl, head, SOURCES[kind]));
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const info = gl.getActiveUniform(program, index);
      if (!info) continue;
      this.#uniforms.set(info.name, { type: info.type, location: gl.getUniformLocation(program, info.name) });
    }
    gl.useProgram(program);
    for (const [name, unit] of Object.entries(UNITS)) gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }

  /** @param {Uniforms} values */
  use(values) {
    this.#gl.useProgram(this.#program);
    this.set(values);
  }

  /**
   * Sets those that it has, while it is in use. An array must not change once it has been given.
   * @param {Uniforms} values
   */
  set(values) {
    const gl = this.#gl;
    for (const name in values) {
      const [uniform, value] = [this.#uniforms.get(name), values[name]];
      if (!uniform || uniform.last === value) continue;
      uniform.last = value;
      if (typeof value !== "number") {
        if (uniform.type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(uniform.location, false, value);
        else gl.uniform4fv(uniform.location, value);
      } else if (uniform.type === gl.FLOAT) gl.uniform1f(uniform.location, value);
      else gl.uniform1ui(uniform.location, value);
    }
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} head
 * @param {string[]} sources
 */
function link(gl, head, sources) {
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].flatMap((stage) => gl.createShader(stage) ?? []);
  shaders.forEach((shader, stage) => {
    gl.shaderSource(shader, head + sources[stage]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  for (const [name, location] of Object.entries(ATTRIBUTES)) gl.bindAttribLocation(program, location, name);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
    throw new Error(`This browser cannot compile the shaders: ${logs.join(" ")}`);
  }
  shaders.forEach((shader) => gl.deleteShader(shader));
  return program;
}
