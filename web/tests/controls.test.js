// Playing, seeking and steering, by mouse, keys and touch.

import assert from "node:assert/strict";
import { test } from "node:test";

import { MOST_DIFFERING, assertShows, difference, nativePicture, picture } from "./blocks.js";
import { EVENT_FRAMES, FRAMES, parade } from "./scenes.js";
import { SIZE, drawn, fileUrl, newPage, open, throng, untilAddress, untilFrame, untilText, write } from "./support.js";

/** @import { Page } from "playwright-core" */

const LAST = FRAMES - 1;
const [MIDDLE_X, MIDDLE_Y] = [SIZE.width / 2, SIZE.height / 2];

write("parade.jsonl", parade());
throng("replay parade.jsonl --out parade.html");

/**
 * The free camera's distance and yaw, from the link that the page offers.
 * @param {Page} page
 */
async function linkedView(page) {
  await drawn(page);
  await page.click("#share");
  const view = new URLSearchParams(await page.evaluate(() => location.hash)).get("view");
  const [x, , , distance, yaw] = (view ?? "").split(",").map(Number);
  return { x, distance, yaw };
}

test("it plays to the end, and backwards to the start", async (t) => {
  const page = await open(t, "parade.html");
  await untilFrame(page, LAST);
  await page.click("#reverse");
  await untilFrame(page, 0);
});

test("its clock keeps to the browser's through stalls and changes of speed", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    performance.now = () => Number(document.documentElement.dataset.now ?? 0);
    window.requestAnimationFrame = (callback) => request(() => callback(performance.now()));
  });
  const setClock = (/** @type {number} */ ms) => page.evaluate((now) => (document.documentElement.dataset.now = now), `${ms}`);
  await page.goto(fileUrl("parade.html"));
  await page.waitForSelector('#play[aria-label="Pause"]');
  await setClock(520);
  await untilFrame(page, 10);
  await page.selectOption("#speed", "0.015625");
  await setClock(520 + 64_000);
  await untilFrame(page, 30);
  assert.equal(await page.textContent("#time"), "0:01.52");
});

test("the timeline scrubs, and keys and buttons step and jump", async (t) => {
  const page = await open(t, "parade.html#frame=0");
  const bar = await page.locator("#timeline").boundingBox();
  assert.ok(bar);
  const moveTo = (/** @type {number} */ frame) => page.mouse.move(bar.x + (bar.width * (frame + 0.5)) / LAST, bar.y + 9);
  await moveTo(33);
  await page.mouse.down();
  await untilFrame(page, 33);
  await moveTo(20);
  await page.mouse.up();
  await untilFrame(page, 20);
  await untilAddress(page, /frame=20&/);
  assert.equal((await page.getAttribute("#marks", "d"))?.match(/M/g)?.length, EVENT_FRAMES.length);

  const keys = { ArrowRight: 21, n: EVENT_FRAMES[1], ArrowLeft: 29, p: EVENT_FRAMES[0], End: LAST, Home: 0 };
  for (const [key, frame] of Object.entries(keys)) {
    await page.keyboard.press(key);
    await untilFrame(page, frame);
  }
  for (const [id, frame] of Object.entries({ "next-event": 10, "step-back": 9, "step-forward": 10 })) {
    await page.click(`#${id}`);
    await untilFrame(page, frame);
  }
  assert.equal(await page.textContent("#event"), "whistle · character 2 · 0:00.50");
});

test("a click follows a character, while it is paused too", async (t) => {
  const page = await open(t, "parade.html#frame=20");
  await page.mouse.click(MIDDLE_X, MIDDLE_Y - 20);
  await untilText(page, "#facts", "following 2");
  await page.keyboard.press("f");
  await untilAddress(page, /^#frame=20&follow=3$/);
  await page.keyboard.press("End");
  await page.keyboard.press("h");
  await assertShows(t, page, nativePicture(`parade.jsonl --frame ${LAST} --follow 3`));
});

test("the address brings back a camera that was steered by hand", async (t) => {
  const page = await open(t, "parade.html#frame=20&bare");
  const before = await picture(page);
  await page.mouse.move(MIDDLE_X, MIDDLE_Y);
  await page.mouse.wheel(0, 150);
  await untilAddress(page, /camera=free/);
  await page.mouse.down();
  await page.mouse.move(MIDDLE_X + 90, MIDDLE_Y + 50);
  await page.mouse.up();
  // A yaw of 90 points' worth.
  await untilAddress(page, /^#frame=20&camera=free&view=.*,-0\.45,.*&bare$/);
  const steered = await picture(page);
  assert.ok(difference(before, steered) > MOST_DIFFERING);

  await page.reload();
  await untilFrame(page, 20);
  await assertShows(t, page, steered);
});

test("on a phone, fingers follow, turn, pan and zoom, and every control fits", async (t) => {
  const viewport = { width: 320, height: 568 };
  const page = await open(t, "parade.html#frame=20", { viewport, hasTouch: true, isMobile: true });
  for (const control of await page.locator("header button:visible, footer :is(button, select):visible").all()) {
    const box = await control.boundingBox();
    assert.ok(box && box.x >= 0 && box.x + box.width <= viewport.width && box.height >= 36, JSON.stringify(box));
  }
  await page.touchscreen.tap(160, 260);
  await untilText(page, "#facts", "following 2");
  await page.tap("#free");
  const start = await linkedView(page);

  const session = await page.context().newCDPSession(page);
  /** @type {(from: number[], to: number[]) => Promise<void>} Of fingers in one row. */
  const swipe = async (from, to) => {
    const points = (/** @type {number[]} */ xs) => xs.map((x, id) => ({ x, y: 280, id }));
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: points(from) });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: points(to) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await swipe([110, 210], [60, 260]);
  const zoomed = await linkedView(page);
  assert.ok(Math.abs(zoomed.distance / start.distance - 0.5) < 0.01, `${zoomed.distance} from ${start.distance}`);
  await swipe([60, 160], [120, 220]);
  assert.ok((await linkedView(page)).x < zoomed.x - 0.1);
  await swipe([100], [200]);
  assert.equal((await linkedView(page)).yaw, -0.5);
});
