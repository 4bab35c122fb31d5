// The native viewer's keys, but for Tab, which a page needs for its buttons.

import { CAMERA_MODES, LAST_FRAME } from "./address.js";

/** @import { Control } from "./replies.js" */
/** @import { Viewer } from "./viewer.js" */

/** @type {Record<string, Control>} Those that repeat while they are held. */
const STEPS = {
  arrowright: "stepForward",
  ".": "stepForward",
  arrowleft: "stepBack",
  ",": "stepBack",
  n: "nextEvent",
  p: "previousEvent",
};

/** @type {Record<string, Control>} */
const CONTROLS = {
  ...STEPS,
  " ": "toggle",
  home: { goTo: 0 },
  end: { goTo: LAST_FRAME },
  arrowup: { scaleSpeed: 2 },
  arrowdown: { scaleSpeed: 0.5 },
  r: { scaleSpeed: -1 },
};

/** @param {Viewer} viewer */
export function listenForKeys(viewer) {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const owners = key === " " ? "button, select, dialog" : "select, dialog";
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !(key in STEPS))) return;

    const mode = CAMERA_MODES[Number(key) - 1];
    if (key in CONTROLS) viewer.control(CONTROLS[key]);
    else if (mode) viewer.steer({ switch: mode });
    else if (key === "f") viewer.steer("followNext");
    else if (key === "h") viewer.isBare = !viewer.isBare;
    else return;
    event.preventDefault();
  });
}
