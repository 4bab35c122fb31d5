// The committed module reads what the library writes today, and draws it as the native viewer does.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { MOST_DIFFERING, assertShows, difference, nativePicture, picture } from "./blocks.js";
import { banners, parade, recording } from "./scenes.js";
import { ROOT, fileUrl, newPage, open, throng, untilFrame, write } from "./support.js";

write("parade.jsonl", parade());
throng("replay parade.jsonl --out parade.html");

test("a page loads nothing else, and shows the frame and camera of its address", async (t) => {
  const page = await newPage(t);
  /** @type {string[]} */
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(fileUrl("parade.html#frame=25&camera=fit&bare"));
  await untilFrame(page, 25);
  await assertShows(t, page, nativePicture("parade.jsonl --frame 25 --camera fit"));

  await page.goto(fileUrl("parade.html#frame=35&bare"));
  await untilFrame(page, 35);
  await assertShows(t, page, nativePicture("parade.jsonl --frame 35"));
  // The comparison can tell one frame from the next.
  assert.ok(difference(await picture(page), nativePicture("parade.jsonl --frame 36")) > MOST_DIFFERING);
  assert.deepEqual(requests, [fileUrl("parade.html")]);
});

test("a crowd keeps its appearances, at every level of detail", async (t) => {
  throng("cook --out pedestrian.rig", join(ROOT, "assets/rigs/pedestrian.toml"));
  throng("record pedestrian.rig --characters 1500 --frames 20 --out crowd.throng");
  throng("replay crowd.throng --frame 19 --follow 7 --out crowd.html");
  const page = await open(t, "crowd.html");
  await page.keyboard.press("h");
  await assertShows(t, page, nativePicture("crowd.throng --frame 19 --follow 7"));

  await page.goto(fileUrl("crowd.html#frame=5&camera=fit&bare"));
  await untilFrame(page, 5);
  await assertShows(t, page, nativePicture("crowd.throng --frame 5 --camera fit"));
});

test("materials, morphs, overrides, hidden meshes and mirrors are drawn", async (t) => {
  const raised = { translation: [0, 3, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const characters = [
    { id: 1, position: [-2.5, 0, 0], morphs: [{ morph: "lean", weight: 0.8 }] },
    { id: 2, position: [2.5, 0, 0], scale: [-1, 1, 1], overrides: [{ joint: "joint4", transform: raised }] },
    { id: 3, position: [0, 0, 3], hidden_meshes: ["sheet3"] },
    { id: 4, position: [2, 0, 3], rig: 1, highlighted: true, clips: [{ clip: "wave", time: 1 }, { clip: "run" }] },
  ];
  write("banners.gltf", banners());
  write("banners.jsonl", recording({ rigs: [{ path: "banners.gltf" }, { name: "mannequin" }] }, [{ characters }]));
  throng("replay banners.jsonl --out banners.html");
  await assertShows(t, await open(t, "banners.html#frame=0&bare"), nativePicture("banners.jsonl"));
});

test("a ghost of another rate keeps in step with a range of frames", async (t) => {
  write("ghost.jsonl", parade({ clip: "run", header: { fps: 3 } }).replaceAll("1.2,", "0.6,"));
  throng("replay parade.jsonl --ghost ghost.jsonl --from 19 --out ghost.html");
  const page = await open(t, "ghost.html#frame=16&bare");
  await assertShows(t, page, nativePicture("parade.jsonl --ghost ghost.jsonl --frame 35"));
  assert.ok(difference(await picture(page), nativePicture("parade.jsonl --frame 35")) > MOST_DIFFERING);
});

test("a dense screen gets a pixel for each of its own, at any size", async (t) => {
  const page = await open(t, "parade.html#frame=5&camera=fit&bare", { deviceScaleFactor: 2 });
  await page.setViewportSize({ width: 200, height: 320 });
  await page.waitForSelector('canvas[width="400"][height="640"]');
  await assertShows(t, page, nativePicture("parade.jsonl --frame 5 --camera fit", { width: 400, height: 640 }));
});
