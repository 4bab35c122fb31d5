// The native renderer's shaders, linked for WebGL.

import backdropFragment from "../../cli/shaders/backdrop.frag";
import backdropVertex from "../../cli/shaders/backdrop.vert";
import characterVertex from "../../shaders/character.vert";
import depthFragment from "../../shaders/depth.frag";
import litFragment from "../../shaders/lit.frag";
import buffers from "./buffers.glsl";
import prelude from "./prelude.glsl";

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
  /** @type {Map<string, {type: number, location: WebGLUniformLocation | null}>} */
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
    this.use();
    for (const [name, unit] of Object.entries(UNITS)) gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }

  use() {
    this.#gl.useProgram(this.#program);
  }

  /**
   * Sets those that it has, while it is in use.
   * @param {Record<string, number[]>} values
   */
  set(values) {
    const gl = this.#gl;
    for (const [name, value] of Object.entries(values)) {
      const { type, location = null } = this.#uniforms.get(name) ?? {};
      if (type === gl.UNSIGNED_INT) gl.uniform1uiv(location, value);
      else if (type === gl.FLOAT) gl.uniform1fv(location, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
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
