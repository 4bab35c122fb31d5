// Small helpers over the page's elements.

/** @param {string} id Of an element in `index.html`. */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page is damaged: it has no ${id}.`);
  return found;
}

/**
 * Leaves the page alone if it is the same, which spares a layout.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} tag
 * @param {string} text
 */
export function textElement(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/**
 * @param {Element} button
 * @param {() => void} action
 */
export function onPress(button, action) {
  button.addEventListener("click", (event) => {
    // After a mouse's click, the space bar should pause, not press this again.
    if (event instanceof MouseEvent && event.detail > 0 && button instanceof HTMLElement) button.blur();
    action();
  });
}
