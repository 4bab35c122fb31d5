// Times a page's script, with drawing left out: node web/bench.js PAGE.html [FRAGMENT]
//
// The page runs on a clock of 60 frames a second that falls between the recording's, so each frame
// is decoded and interpolated. Uploads and all other calls of WebGL count; draws do nothing. Each
// figure is given by the clock, and as the thread's CPU time, which a busy machine disturbs less.

import { pathToFileURL } from "node:url";

import { launchBrowser } from "./tests/browser.js";

const [WARM_UP, FRAMES, SEEKS] = [60, 300, 60];

/** Runs in the page. It leaves `timeFrame`, which runs one frame and gives its milliseconds. */
function takeOverClock() {
  const realNow = performance.now.bind(performance);
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  let now = 0;
  performance.now = () => now + 7;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  const nothing = () => {};
  Object.assign(WebGL2RenderingContext.prototype, { clear: nothing, drawArrays: nothing, drawElementsInstanced: nothing });

  const run = () => {
    const start = realNow();
    waiting.splice(0).forEach((callback) => callback(now));
    return realNow() - start;
  };
  const timeNext = async () => {
    while (waiting.length === 0) await new Promise((resolve) => setTimeout(resolve));
    now += 1000 / 60;
    // The browser counts a timer's callback as script.
    const time = await new Promise((resolve) => setTimeout(() => resolve(run())));
    // The browser's other processes share the cores, so they finish before the next is timed.
    await new Promise((resolve) => setTimeout(resolve, 30));
    return time;
  };
  Object.assign(window, { timeFrame: timeNext });
}

/** @param {{clock: number, cpu: number}[]} times */
const summarize = (times) => ({ clock: spread(times.map((time) => time.clock)), cpu: spread(times.map((time) => time.cpu)) });

/** @param {number[]} times */
function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  /** @param {number} share */
  const at = (share) => Number(sorted[Math.floor(share * (sorted.length - 1))].toFixed(1));
  return { median: at(0.5), p95: at(0.95), most: at(1) };
}

const [path, fragment = ""] = process.argv.slice(2);
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.addInitScript(takeOverClock);
await page.goto(`${pathToFileURL(path)}#${fragment}`);
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });

async function scriptTime() {
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * (metrics.find(({ name }) => name === "ScriptDuration")?.value ?? NaN);
}

async function timeFrame() {
  const before = await scriptTime();
  const clock = Number(await page.evaluate("timeFrame()"));
  return { clock, cpu: (await scriptTime()) - before };
}

const frames = [];
for (let frame = 0; frame < WARM_UP + FRAMES; frame++) {
  frames.push(await timeFrame());
  if ((await page.getAttribute("#play", "aria-label")) === "Play" && frame > 0) {
    throw new Error(`the recording must last over ${(WARM_UP + FRAMES) / 60} seconds`);
  }
}

const seeks = [];
const bar = await page.locator("#timeline").boundingBox();
for (let seek = 0; bar && seek < SEEKS; seek++) {
  // Steps of the golden ratio spread evenly, and land far from the last.
  await page.mouse.click(bar.x + bar.width * ((seek * 0.618034) % 1), bar.y + bar.height / 2);
  seeks.push(await timeFrame());
}

const scene = await page.textContent("#facts");
const figures = { frame_ms: summarize(frames.slice(WARM_UP)), seek_ms: summarize(seeks) };
console.log(JSON.stringify({ browser: browser.version(), scene, ...figures }));
await browser.close();
