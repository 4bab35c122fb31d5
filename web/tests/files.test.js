// Files that are dropped on a page, good and bad, and pages that cannot play.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertShows, nativePicture, picture } from "./blocks.js";
import { FRAMES, banners, parade, recording } from "./scenes.js";
import { ROOT, drop, fileUrl, folder, newPage, open, read, throng, untilFrame, untilText, write } from "./support.js";

const FIXTURES = join(ROOT, "tests/replay/fixtures");

write("parade.jsonl", parade());
throng("replay parade.jsonl --out parade.html");

test("a dropped recording plays, in either form", async (t) => {
  throng("record --characters 12 --frames 8 --lossless --out other.throng");
  const page = await open(t, "parade.html#frame=20&bare");
  await drop(page, "other.throng");
  await untilFrame(page, 7);
  await assertShows(t, page, nativePicture("other.throng --frame 7"));
  await page.setInputFiles("#chooser", join(folder, "parade.jsonl"));
  await untilFrame(page, FRAMES - 1);
  assert.equal(await page.title(), "parade.jsonl · throng");
});

test("stored recordings of every version open", async (t) => {
  const page = await open(t, "parade.html#frame=20");
  for (const name of readdirSync(FIXTURES).filter((file) => file.endsWith(".throng"))) {
    copyFileSync(join(FIXTURES, name), join(folder, name));
    await drop(page, name);
    await untilText(page, "#name", name);
    await page.keyboard.press("End");
    await untilFrame(page, JSON.parse(throng("inspect --json", name)).frames - 1);
  }
});

test("a missing rig is named, and can be dropped too", async (t) => {
  write("banners.gltf", banners());
  throng("cook banners.gltf --out banners.rig");
  throng("record banners.gltf --characters 3 --frames 3 --out banners.throng");
  const page = await open(t, "parade.html#frame=20&bare");
  await drop(page, "banners.throng");
  await untilText(page, "#notices", /rig "banners" was not found/);
  await untilFrame(page, 2);
  await drop(page, "banners.gltf");
  await untilText(page, "#notices", /only \.rig files load/);

  await drop(page, "banners.rig");
  await page.waitForSelector("#notices li", { state: "detached" });
  await page.waitForSelector("#toast", { state: "hidden" });
  await assertShows(t, page, nativePicture("banners.throng --frame 2"));
});

test("a clip that was cut from the page's rig is missed only when it is played", async (t) => {
  copyFileSync(join(ROOT, "assets/rigs/mannequin.glb"), join(folder, "hero.glb"));
  throng("cook hero.glb --out hero.rig");
  const header = { rigs: [{ path: "hero.glb" }] };
  write("walk.jsonl", parade({ header, frames: 3 }));
  write("run.jsonl", parade({ header, frames: 5, clip: "run" }));
  throng("replay walk.jsonl --out hero.html");

  const page = await open(t, "hero.html#frame=0&bare");
  await drop(page, "walk.jsonl");
  await untilFrame(page, 2);
  assert.equal(await page.textContent("#notices"), "");
  await drop(page, "run.jsonl");
  await untilText(page, "#notices", "without some clips");
  await untilFrame(page, 4);
  await drop(page, "run.jsonl", "hero.rig");
  await untilFrame(page, 4);
  assert.equal(await page.textContent("#notices"), "");
  await assertShows(t, page, nativePicture("run.jsonl --frame 4"));
});

test("a file that cannot be opened says why, and the picture stays", async (t) => {
  throng("convert parade.jsonl whole.throng");
  const newer = read("whole.throng");
  newer.writeUInt32LE(99, 8);
  /** @type {[string, string | Buffer, RegExp][]} */
  const cases = [
    ["newer.throng", newer, /newer\.throng: .*version.*99/],
    ["stub.throng", read("whole.throng").subarray(0, 20), /stub\.throng: \w/],
    ["empty.throng", "", /empty\.throng: \w/],
    ["notes.txt", "no recording", /notes\.txt: \w/],
    ["frameless.jsonl", recording({}, []), /frameless\.jsonl: it has no frames/],
    ["bad.rig", "no rig", /bad\.rig/],
  ];
  const page = await open(t, "parade.html#frame=20&bare");
  const before = await picture(page);
  for (const [name, contents, message] of cases) {
    write(name, contents);
    await drop(page, name);
    await untilText(page, "#notices", message);
    await page.click("#notices button");
  }
  await assertShows(t, page, before);
});

test("damage is named and marked, and the rest plays", async (t) => {
  write("long.jsonl", parade({ frames: 120 }));
  throng("convert long.jsonl long.throng");
  const bytes = read("long.throng");
  bytes[bytes.indexOf("CHNK", bytes.indexOf("CHNK") + 1) + 40] ^= 0xff;
  write("damaged.throng", bytes);

  const page = await open(t, "parade.html#frame=20");
  await drop(page, "damaged.throng");
  await untilText(page, "#notices", /damaged\.throng: .*damaged/);
  assert.match((await page.getAttribute("#damage", "d")) ?? "", /^M3\d\d 0H6\d\d/);
  await page.keyboard.press("End");
  await untilFrame(page, 119);

  throng("replay damaged.throng --frame 100 --out damaged.html");
  const exported = await open(t, "damaged.html");
  await untilFrame(exported, 100);
  await untilText(exported, "#notices", /damaged\.throng: .*damaged/);
  await exported.click("#notices button");
  await exported.keyboard.press("h");
  await assertShows(t, exported, nativePicture("damaged.throng --frame 100"));
});

test("a page that is damaged or cut short says so", async (t) => {
  const html = read("parade.html").toString();
  const [module, contents] = ["module", "contents"].map((id) => html.indexOf(`id="${id}"`));
  const pages = [
    html.slice(0, module + 5000),
    html.slice(0, contents - 50),
    html.slice(0, contents + 5000),
    `${html.slice(0, contents + 99)}!${html.slice(contents + 100)}`,
  ];
  const page = await newPage(t);
  for (const [number, text] of pages.entries()) {
    write(`${number}.html`, text);
    await page.goto(fileUrl(`${number}.html`));
    await untilText(page, "#blocker", /damaged|cut short/);
  }
});

test("an address of nonsense opens at the nearest frame", async (t) => {
  const page = await open(t, `parade.html#frame=${"9".repeat(400)}&camera=up&follow=-1&view=1e99,0,0,0,0,0,0,0,0&bare`);
  await assertShows(t, page, nativePicture(`parade.jsonl --frame ${FRAMES - 1}`));
});

test("names, events and metadata that are markup stay text", async (t) => {
  const markup = "</script><!--<img src=x onerror=alert(1)><script>alert(2)</script>";
  const [name, rigs] = ["<img src=x onerror=alert(3)>.jsonl", [{ name: "mannequin" }, { name: markup }]];
  const lost = JSON.stringify({ characters: [{ id: 1, position: [0, 0, 0], rig: 1 }] });
  write(name, `${parade({ header: { rigs, metadata: { [markup]: markup } }, event: markup })}${lost}\n`);
  throng("replay --out markup.html", name);

  const page = await open(t, "markup.html#frame=10");
  assert.equal(await page.textContent("#name"), name);
  assert.equal(await page.textContent("#event-name"), markup);
  await page.keyboard.press("End");
  await untilText(page, "#notices", markup);
  await page.click("#show-help");
  assert.deepEqual(await page.locator("#metadata *").allInnerTexts(), [markup, markup]);
  assert.equal(await page.locator("img, body script").count(), 0);
});
