// Opens what the page holds, or else the stream at its address.

import { Controls } from "./controls.js";
import { Core } from "./core.js";
import { listenForFiles } from "./files.js";
import { listenForGestures } from "./gestures.js";
import { listenForKeys } from "./keys.js";
import { describeError, showBlocker, showNotice } from "./messages.js";
import { takeModule, takePayload } from "./payload.js";
import { Stream } from "./stream.js";
import { Viewer } from "./viewer.js";

/** @param {unknown} error */
const fail = (error) => showBlocker("This cannot be played", describeError(error));

async function start() {
  const contents = takePayload("contents");
  const core = await Core.load(await takeModule());
  const viewer = new Viewer(core);
  const controls = new Controls(viewer);
  viewer.onStatus = (status) => controls.show(status);
  listenForKeys(viewer);
  listenForGestures(viewer);
  addEventListener("hashchange", () => viewer.visit(location.hash));

  const stream = contents ? null : watch(core, viewer, controls);
  listenForFiles(core, (summary, isSameRecording) => {
    const fragment = isSameRecording ? viewer.link(true) : viewer.isBare ? "#bare" : "#";
    stream?.stop();
    viewer.reset();
    controls.openRecording(summary);
    history.replaceState(null, "", fragment);
    viewer.visit(fragment);
  });
  if (contents) {
    const summary = core.ask("openPage", {}, contents);
    controls.openRecording(summary);
    viewer.visit(location.hash || summary.fragment);
  }
}

/**
 * @param {Core} core
 * @param {Viewer} viewer
 * @param {Controls} controls
 */
function watch(core, viewer, controls) {
  if (!location.protocol.startsWith("http")) {
    throw new Error("This page holds no recording. It may have been cut short, or saved from a live stream.");
  }
  showBlocker("Connecting…", `Waiting for the game at ${location.host}.`);
  const stream = new Stream(core, {
    onRun(metadata) {
      viewer.reset();
      controls.openStream(metadata);
      viewer.visit(location.hash);
    },
    onConnection: (connection) => controls.showConnection(connection),
    onMessage: () => viewer.status?.isRunning !== false && viewer.redraw(),
  });
  stream.watch().catch((error) => {
    controls.showConnection("lost");
    showNotice(`The stream cannot be played: ${describeError(error)}`);
    if (!viewer.status) fail(error);
  });
  return stream;
}

start().catch(fail);
