// Recordings and a rig for the tests, as text.

import { PNG } from "pngjs";

export const FRAMES = 40;
export const EVENT_FRAMES = [10, 30];

/**
 * @param {object} header
 * @param {object[]} frames
 */
export const recording = (header, frames) =>
  [{ throng: 1, fps: 20, ...header }, ...frames].map((line) => `${JSON.stringify(line)}\n`).join("");

/**
 * Three characters, with ids from 1, walk abreast past a recorded camera.
 * @param {{header?: object, clip?: string, event?: string, frames?: number}} options
 */
export function parade({ header = {}, clip = "walk", event = "whistle", frames = FRAMES } = {}) {
  const frameAt = (/** @type {number} */ frame) => ({
    camera: { position: [0, 1, 4.5], rotation: [0, 0, 0, 1], fov: 0.7 },
    events: EVENT_FRAMES.includes(frame) ? [{ name: event, character: 2 }] : [],
    characters: [0, 1, 2].map((place) => ({
      id: place + 1,
      position: [1.2 * (place - 1), 0, frame / 20 - 1],
      tint: [0, 1, 2].map((channel) => (channel === place ? 1 : 0.15)),
      clips: [{ clip, time: (frame / 20 + place / 3) % 0.7 }],
    })),
  });
  return recording(header, Array.from({ length: frames }, (_, frame) => frameAt(frame)));
}

/**
 * A glTF file of four sheets side by side: with holes, blended, with a normal map, and plain. Each
 * hangs on five joints, and has the morph `lean`.
 */
export function banners() {
  /** @type {Buffer[]} */
  const buffers = [];
  /** @type {object[]} */
  const accessors = [];
  /** @type {(rows: number[][], Kind?: typeof Float32Array | typeof Uint16Array) => number} */
  const accessor = (rows, Kind = Float32Array) => {
    const bounds = (/** @type {typeof Math.min} */ pick) => rows[0].map((_, at) => pick(...rows.map((row) => row[at])));
    const [type, componentType] = [`VEC${rows[0].length}`, Kind === Float32Array ? 5126 : 5123];
    const bufferView = buffers.push(Buffer.from(new Kind(rows.flat()).buffer)) - 1;
    return accessors.push({ bufferView, type, componentType, count: rows.length, min: bounds(Math.min), max: bounds(Math.max) }) - 1;
  };
  /** @type {(color: (isOdd: boolean) => number[]) => {uri: string}} */
  const checkers = (color) => {
    const image = new PNG({ width: 32, height: 32 });
    for (let at = 0; at < 32 * 32; at++) image.data.set(color(((at >> 3) + (at >> 8)) % 2 === 1), 4 * at);
    return { uri: `data:image/png;base64,${PNG.sync.write(image).toString("base64")}` };
  };

  const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
  const sheet = (/** @type {number} */ material) => ({
    name: `sheet${material}`,
    extras: { targetNames: ["lean"] },
    primitives: [
      {
        material,
        attributes: {
          POSITION: accessor(corners.map(([x, y]) => [x + material - 2, 1.5 * y, 0])),
          NORMAL: accessor(corners.map(() => [0, 0, 1])),
          TEXCOORD_0: accessor(corners),
          JOINTS_0: accessor(corners.map(() => [0, 1, 2, 3]), Uint16Array),
          WEIGHTS_0: accessor(corners.map(() => [0.21, 0.2, 0.2, 0.2])),
          JOINTS_1: accessor(corners.map(() => [4, 0, 0, 0]), Uint16Array),
          WEIGHTS_1: accessor(corners.map(() => [0.19, 0, 0, 0])),
        },
        targets: [{ POSITION: accessor(corners.map(([, y]) => [y, 0, 0])) }],
      },
    ],
  });
  const meshes = [0, 1, 2, 3].map(sheet);
  const joints = [0, 1, 2, 3, 4];
  const textured = { baseColorTexture: { index: 0 }, metallicFactor: 0 };
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1, 2, 3, 4, 5, 6, 7, 8] }],
    nodes: [...joints.map((joint) => ({ name: `joint${joint}` })), ...meshes.map(({ name }, mesh) => ({ name, mesh, skin: 0 }))],
    skins: [{ joints }],
    meshes,
    materials: [
      { pbrMetallicRoughness: textured, alphaMode: "MASK", doubleSided: true },
      { pbrMetallicRoughness: textured, alphaMode: "BLEND" },
      { pbrMetallicRoughness: { baseColorFactor: [0.1, 0.6, 0.1, 1], metallicFactor: 0 }, normalTexture: { index: 1 } },
      { pbrMetallicRoughness: { baseColorFactor: [0.5, 0.1, 0.6, 1], metallicFactor: 0 } },
    ],
    textures: [{ source: 0 }, { source: 1 }],
    images: [
      checkers((isOdd) => (isOdd ? [220, 40, 30, 255] : [20, 60, 240, 90])),
      checkers((isOdd) => (isOdd ? [40, 190, 200, 255] : [215, 60, 200, 255])),
    ],
    accessors,
    bufferViews: buffers.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: buffers.map((bytes) => ({ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` })),
  });
}
