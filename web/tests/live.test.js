// Watching a game that is running.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { assertShows, nativePicture } from "./blocks.js";
import { Relay } from "./relay.js";
import { FRAMES, parade } from "./scenes.js";
import { BUILT, ROOT, folder, newPage, throng, untilFrame, untilText, write } from "./support.js";

/** @import { TestContext } from "node:test" */

const MARKUP = "<img src=x onerror=alert(1)>";

throng("cook --out hero.rig", join(ROOT, "assets/rigs/mannequin.glb"));

/**
 * Runs a publisher until the test ends.
 * @param {TestContext} t
 * @param {string} program
 * @param {string[]} args
 */
async function start(t, program, args) {
  const child = spawn(join(BUILT, program), args, { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const exit = once(child, "exit").then(([status]) => [`it exited with ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  return { port: Number(new URL(address).port), input: child.stdin };
}

/**
 * Starts `examples/scripted_game.rs` behind a relay.
 * @param {TestContext} t
 * @param {string} origin The relay's.
 */
async function startGame(t, origin) {
  const { port, input } = await start(t, "examples/scripted_game", ["hero.rig", MARKUP, origin]);
  /** @type {(first: number, last: number, characters: number) => void} */
  const publish = (first, last, characters) => {
    for (let tick = first; tick <= last; tick++) input.write(`${tick} ${characters}\n`);
  };
  return { port, publish, finish: () => input.end() };
}

/** @param {TestContext} t */
async function watchGame(t) {
  const relay = new Relay();
  t.after(() => relay.close());
  const origin = await relay.listen();
  const [game, page] = [await startGame(t, origin), await newPage(t)];
  relay.leadTo(game.port);
  return { relay, origin, game, page };
}

test("`serve` answers with the viewer, which draws what the native one does", async (t) => {
  // The stream holds its picture for the hour until this frame.
  write("parade.jsonl", `${parade()}${JSON.stringify({ time: 3600, characters: [] })}\n`);
  const args = "serve parade.jsonl --listen 127.0.0.1:0 --wait 600 --token a+b&c".split(" ");
  const { port } = await start(t, "throng", args);
  const page = await newPage(t);
  assert.equal((await page.goto(`http://127.0.0.1:${port}/`))?.status(), 401);
  await page.goto(`http://127.0.0.1:${port}/?token=a+b%26c#camera=fit`);
  await untilFrame(page, FRAMES - 1);
  await page.keyboard.press("h");
  await assertShows(t, page, nativePicture(`parade.jsonl --frame ${FRAMES - 1} --camera fit`));
});

test("it joins late, follows a rollback, and misses nothing over a cut", async (t) => {
  const { relay, origin, game, page } = await watchGame(t);
  game.publish(0, 300, 3);
  await page.goto(origin);
  await untilFrame(page, 300);
  await untilText(page, "#facts", "3 characters");
  assert.equal(await page.textContent("#event-name"), MARKUP);
  assert.equal(await page.textContent("#metadata dd"), MARKUP);

  game.publish(280, 300, 5);
  await untilText(page, "#facts", "5 characters");

  relay.cut();
  await untilText(page, "#connection", "reconnecting");
  game.publish(301, 450, 4);
  relay.leadTo(game.port);
  await untilFrame(page, 450);
  await untilText(page, "#connection", "live");
  await untilText(page, "#buffer", /^0 ms buffered · 0 dropped$/);
  assert.match(relay.requests.at(-1) ?? "", /[?&]from=\d+$/);

  await page.reload();
  await untilFrame(page, 450);
  assert.equal(relay.requests.filter((path) => /^\/rigs\/[0-9a-f]{64}/.test(path)).length, 1);
  game.finish();
  await untilText(page, "#connection", "ended");
  assert.equal(await page.textContent("#notices"), "");
});

test("it gets over a connection that goes silent, a pause, and a new run of the game", async (t) => {
  const { relay, origin, game, page } = await watchGame(t);
  game.publish(0, 30, 3);
  await page.goto(origin);
  await untilFrame(page, 30);
  relay.stall();
  game.publish(31, 60, 3);
  await untilFrame(page, 60);

  await page.keyboard.press("Space");
  await untilText(page, "#connection", "paused");
  game.publish(61, 90, 3);
  await page.keyboard.press("Space");
  await untilFrame(page, 90);

  const next = await startGame(t, origin);
  next.publish(0, 12, 2);
  relay.cut();
  relay.leadTo(next.port);
  await untilFrame(page, 12);
  await untilText(page, "#facts", "2 characters");
});
