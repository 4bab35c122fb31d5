// Compares pictures by the mean colours of their 8×8 blocks.

import assert from "node:assert/strict";

import { PNG } from "pngjs";

import { SIZE, drawn, read, throng } from "./support.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const SIDE = 8;
/** Of 255. A block differs if the mean of any channel is further off. */
const TOLERANCE = 6;
export const MOST_DIFFERING = 0.02;

/**
 * The share of blocks that differ.
 * @param {Buffer} first
 * @param {Buffer} second
 */
export function difference(first, second) {
  const [a, b] = [PNG.sync.read(first), PNG.sync.read(second)];
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  const [across, down] = [Math.ceil(a.width / SIDE), Math.ceil(a.height / SIDE)];
  const sums = Array.from({ length: across * down }, () => [0, 0, 0]);
  for (let pixel = 0; pixel < a.width * a.height; pixel++) {
    const sum = sums[Math.floor(pixel / a.width / SIDE) * across + Math.floor((pixel % a.width) / SIDE)];
    sum.forEach((_, channel) => (sum[channel] += a.data[4 * pixel + channel] - b.data[4 * pixel + channel]));
  }
  return sums.filter((sum) => sum.some((total) => Math.abs(total) > TOLERANCE * SIDE ** 2)).length / sums.length;
}

/** @param {string} line The arguments of `throng replay`. */
export function nativePicture(line, { width, height } = SIZE) {
  throng(`replay ${line} --size ${width}x${height} --out native.png`);
  return read("native.png");
}

/** @param {Page} page */
export async function picture(page) {
  await drawn(page);
  return page.screenshot();
}

/**
 * @param {TestContext} test
 * @param {Page} page
 * @param {Buffer} expected
 */
export async function assertShows(test, page, expected) {
  const share = difference(await picture(page), expected);
  test.diagnostic(`${(100 * share).toFixed(2)}% of blocks differ`);
  assert.ok(share <= MOST_DIFFERING, `${100 * share}% of blocks differ`);
}
