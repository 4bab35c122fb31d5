// Prints the page's template: its markup, with the styles, scripts and shaders inside.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { forWebGl } from "./glsl.js";

/** @param {string} name */
const source = (name) => fileURLToPath(new URL(`page/${name}`, import.meta.url));

/** @type {import("esbuild").Plugin} */
const shaders = {
  name: "shaders",
  setup(bundler) {
    bundler.onLoad({ filter: /\.(vert|frag|glsl)$/ }, ({ path }) => ({ contents: forWebGl(path), loader: "text" }));
  },
};

/** @param {string} name */
async function bundled(name) {
  const { outputFiles } = await build({
    entryPoints: [source(name)],
    absWorkingDir: source(""),
    bundle: true,
    format: "esm",
    plugins: [shaders],
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

const [style, script] = await Promise.all([bundled("style.css"), bundled("main.js")]);
const page = readFileSync(source("index.html"), "utf8")
  .replace("<!-- style -->", () => `<style>\n${style}</style>`)
  .replace("<!-- script -->", () => `<script type="module">\n${script}</script>`);
process.stdout.write(page);
