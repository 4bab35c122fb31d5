// What every test needs: the command line, a folder, and pages in a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launchBrowser } from "./browser.js";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const SIZE = { width: 640, height: 400 };
/** Only a hang takes this long. */
const PATIENCE_MS = 120_000;

export const folder = mkdtempSync(join(tmpdir(), "throng-"));
const browser = await launchBrowser();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs the command line in the folder, and gives what it prints.
 * @param {string} line
 * @param {string[]} more Arguments that may have spaces.
 */
export function throng(line, ...more) {
  return execFileSync(join(BUILT, "throng"), [...line.split(" "), ...more], { cwd: folder, stdio: "pipe" }).toString();
}

/** @param {string} name */
export const read = (name) => readFileSync(join(folder, name));

/** @type {(name: string, contents: string | Buffer) => void} */
export const write = (name, contents) => writeFileSync(join(folder, name), contents);

/**
 * A blank page. The test fails if it throws, logs an error or a fault of WebGL, or opens a dialog.
 * @param {TestContext} test
 * @param {BrowserContextOptions} options
 */
export async function newPage(test, options = {}) {
  const context = await browser.newContext({ viewport: SIZE, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("console", (message) => {
    const isNetworks = /^(WebSocket connection|Failed to load resource)/.test(message.text());
    if ((message.type() === "error" && !isNetworks) || message.text().includes("INVALID_")) faults.push(message.text());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** @param {string} address A file in the folder, perhaps with a fragment. */
export const fileUrl = (address) => `${pathToFileURL(folder)}/${address}`;

/**
 * Opens a page offline, and waits for its first picture.
 * @param {TestContext} test
 * @param {string} address
 * @param {BrowserContextOptions} options
 */
export async function open(test, address, options = {}) {
  const page = await newPage(test, { offline: true, ...options });
  await page.goto(fileUrl(address));
  await page.waitForSelector("body[data-frame]", { state: "attached" });
  return page;
}

/** @type {(page: Page, frame: number) => Promise<unknown>} */
export const untilFrame = (page, frame) => page.waitForSelector(`body[data-frame="${frame}"]`, { state: "attached" });

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
export const untilText = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @type {(page: Page, pattern: RegExp) => Promise<unknown>} */
export const untilAddress = (page, pattern) =>
  page.waitForFunction((source) => new RegExp(source).test(location.hash), pattern.source);

/**
 * Waits until what has been asked for is drawn.
 * @param {Page} page
 */
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * @param {Page} page
 * @param {string[]} names Files in the folder.
 */
export async function drop(page, ...names) {
  const files = names.map((name) => ({ name, base64: read(name).toString("base64") }));
  await page.evaluate((all) => {
    // So that no wait takes the last recording's frame for the next one's.
    delete document.body.dataset.frame;
    const dataTransfer = new DataTransfer();
    for (const { name, base64 } of all) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}
