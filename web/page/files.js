// Takes the recordings and rigs that are dropped on the page, or chosen with its button.

import { element, onPress } from "./dom.js";
import { describeError, showNotice, showToast } from "./messages.js";

/** @import { Core } from "./core.js" */
/** @import { Summary } from "./replies.js" */

/** The module has 4 GiB in all, and holds a file twice while it opens it. */
const LARGEST_FILE = 2 ** 30;

/** @param {File} file */
const isRig = (file) => /\.(rig|glb|gltf|fbx|toml)$/i.test(file.name);

/**
 * @param {Core} core
 * @param {(summary: Summary, isSameRecording: boolean) => void} onOpened
 */
export function listenForFiles(core, onOpened) {
  const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
  onPress(element("open"), () => chooser.click());
  chooser.addEventListener("change", () => {
    void take(core, [...(chooser.files ?? [])], onOpened);
    chooser.value = "";
  });

  addEventListener("dragover", (event) => {
    event.preventDefault();
    element("drop").hidden = !event.dataTransfer?.types.includes("Files");
  });
  element("drop").addEventListener("dragleave", () => (element("drop").hidden = true));
  addEventListener("drop", (event) => {
    event.preventDefault();
    element("drop").hidden = true;
    void take(core, [...(event.dataTransfer?.files ?? [])], onOpened);
  });
}

/**
 * Adds the rigs, then opens the first recording. What is shown stays if that fails.
 * @param {Core} core
 * @param {File[]} files
 * @param {(summary: Summary, isSameRecording: boolean) => void} onOpened
 */
async function take(core, files, onOpened) {
  const [rigs, recording] = [files.filter(isRig), files.find((file) => !isRig(file))];
  try {
    for (const rig of rigs) core.ask("addRig", { name: rig.name }, await read(rig));
    if (recording) {
      onOpened(core.ask("open", { name: recording.name }, await read(recording)), false);
    } else if (rigs.length > 0) {
      const summary = core.ask("reopen", {});
      if (summary) onOpened(summary, true);
      showToast(`Added ${rigs.map((rig) => rig.name).join(", ")}`);
    }
  } catch (error) {
    showNotice(describeError(error), { again: true });
  }
}

/** @param {File} file */
async function read(file) {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is over 1 GiB. Cut it with \`throng convert --to\`.`);
  return new Uint8Array(await file.arrayBuffer());
}
