// What the page has to tell its user. These show even when it is bare.

import { element, onPress, setText, textElement } from "./dom.js";

const LONGEST = 600;
const TOAST_MS = 2500;

/** @type {Map<string, HTMLElement>} Those that were dismissed too, so that they stay away. */
const notices = new Map();
/** @type {number | undefined} */
let toastTimer;

/** @param {string} text */
export const shortened = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);

/** @param {unknown} error */
export const describeError = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Says why there is no picture.
 * @param {string} title
 * @param {string} detail
 */
export function showBlocker(title, detail) {
  setText("blocker-title", title);
  setText("blocker-detail", shortened(detail));
  element("blocker").hidden = false;
}

export function hideBlocker() {
  element("blocker").hidden = true;
}

/**
 * Tells of a fault beside the picture: once, unless `again`.
 * @param {string} text
 */
export function showNotice(text, { again = false } = {}) {
  if (notices.has(text) && !again) return;
  notices.get(text)?.remove();
  const [notice, dismiss] = [document.createElement("li"), textElement("button", "×")];
  dismiss.ariaLabel = "Dismiss";
  onPress(dismiss, () => notice.remove());
  notice.append(textElement("p", shortened(text)), dismiss);
  element("notices").append(notice);
  notices.set(text, notice);
}

export function clearNotices() {
  notices.forEach((notice) => notice.remove());
  notices.clear();
}

/**
 * Confirms something, briefly.
 * @param {string} text
 */
export function showToast(text) {
  setText("toast", shortened(text));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => setText("toast", ""), TOAST_MS);
}
