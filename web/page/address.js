// The fragment of the page's address, which links to a frame and a camera.

/** @import { CameraMode, CameraState } from "./replies.js" */

/**
 * @typedef {object} Address
 * @property {number | null} frame To pause at.
 * @property {CameraState} camera
 * @property {boolean} isBare
 */

/** @type {CameraMode[]} In the order of their keys and buttons. */
export const CAMERA_MODES = ["recorded", "free", "fit", "follow"];

const CAMERA_SETTINGS = 9;
/** Past any recording's last. */
export const LAST_FRAME = 2 ** 32 - 1;

/**
 * Ignores what it does not understand.
 * @param {string} fragment
 * @returns {Address}
 */
export function parseAddress(fragment) {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  /** @param {string} name */
  const digits = (name) => fields.get(name)?.match(/^\d+$/)?.[0] ?? null;
  const frame = digits("frame");
  const settings = fields.get("view")?.split(",").map(Number);
  const isSound = settings?.length === CAMERA_SETTINGS && settings.map(Math.fround).every(Number.isFinite);
  return {
    frame: frame === null ? null : Math.min(Number(frame), LAST_FRAME),
    camera: {
      mode: CAMERA_MODES.find((mode) => mode === fields.get("camera")) ?? "recorded",
      follow: digits("follow"),
      settings: isSound ? settings : null,
    },
    isBare: fields.has("bare"),
  };
}

/** @param {Address} address */
export function formatAddress({ frame, camera: { mode, follow, settings }, isBare }) {
  const fields = [
    frame !== null && `frame=${frame}`,
    follow === null ? `camera=${mode}` : `follow=${follow}`,
    settings && `view=${settings.map((number) => Number(number.toPrecision(7)))}`,
    isBare && "bare",
  ];
  return `#${fields.filter(Boolean).join("&")}`;
}
