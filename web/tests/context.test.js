// A browser without WebGL2, and one that takes it away.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertShows, picture } from "./blocks.js";
import { parade } from "./scenes.js";
import { fileUrl, newPage, open, throng, untilText, write } from "./support.js";

write("parade.jsonl", parade());
throng("replay parade.jsonl --out parade.html");

test("without WebGL2 there is a message, and no canvas", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(fileUrl("parade.html#bare"));
  await untilText(page, "#blocker", "no WebGL2");
  assert.equal(await page.isVisible("canvas"), false);
});

for (const isRestored of [true, false]) {
  test(`a lost context is rebuilt, ${isRestored ? "when" : "though not"} restored by the browser`, async (t) => {
    const page = await open(t, "parade.html#frame=20&bare");
    const before = await picture(page);
    const meanwhile = await page.evaluate(async (restores) => {
      const canvas = document.querySelector("canvas");
      const loser = canvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context");
      await new Promise((resolve) => {
        canvas?.addEventListener("webglcontextlost", resolve);
        loser?.loseContext();
      });
      if (restores) setTimeout(() => loser?.restoreContext());
      return { isHidden: canvas?.hidden, text: document.body.innerText };
    }, isRestored);
    assert.ok(meanwhile.isHidden);
    assert.match(meanwhile.text, /graphics were reset/);
    await page.waitForSelector("#blocker", { state: "hidden" });
    await assertShows(t, page, before);
  });
}
