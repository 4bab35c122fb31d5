// Rewrites the native renderer's Vulkan GLSL as GLSL ES 3.00, so that both draw with one source.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @type {[RegExp, string][]} */
const REWRITES = [
  [/\/\/.*/g, ""],
  [/^#(version|extension).*/gm, ""],
  // Only the material comes from a buffer. The page sets the others' members by name.
  [/layout\(.*\) uniform (?!Material)(\w+) (\{[^}]*\}) (\w+);/g, "struct $1 $2;\nuniform $1 $3;"],
  [/layout\(.*\) (uniform Material)/g, "layout(std140) $1"],
  // The page binds attributes and samplers by name, and varyings match by theirs.
  [/layout\((location|set) = .*?\) /g, ""],
  [/\butexture2D\b/g, "usampler2D"],
  [/\bgl_(Vertex|Instance)Index\b/g, "gl_$1ID"],
  [/\s*\n\s*/g, "\n"],
];

const STORAGE_BUFFER = /layout\(.*\) readonly buffer \w+ \{ (\w+) (\w+)\[\]; \};/g;

/**
 * Without a `#version`, which goes before the page's `#define`s.
 * @param {string} path
 */
export function forWebGl(path) {
  const source = withoutStorageBuffers(withIncludes(path));
  return REWRITES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), source);
}

/**
 * @param {string} path
 * @returns {string}
 */
function withIncludes(path) {
  const source = readFileSync(path, "utf8");
  return source.replace(/^#include "(.*)"/gm, (_, name) => withIncludes(join(dirname(path), name)));
}

/**
 * Turns `lists[i]` into `lists_at(i)`, which `page/buffers.glsl` defines.
 * @param {string} source
 */
function withoutStorageBuffers(source) {
  const names = Array.from(source.matchAll(STORAGE_BUFFER), (match) => match[2]);
  if (names.length === 0) return source;
  const innermost = new RegExp(`\\b(${names.join("|")})\\[([^[\\]]+)\\]`);
  let text = source.replace(STORAGE_BUFFER, "$1 $2_at(uint index);");
  while (innermost.test(text)) text = text.replace(innermost, "$1_at($2)");
  return text;
}
