// Stop, by its button or by Escape: the robot drops what it is hearing, thinking or saying.
import { post } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { known, watch } from "../lib/store.js";

const BUSY = ["listening", "thinking", "talking"];

const isBusy = () => Boolean(known.connected && BUSY.includes(known.state?.state));
const stop = () => post("events", { event: "cancel" });

export function stopButton() {
  const more = { onclick: stop, title: "Or press Escape", "aria-keyshortcuts": "Escape" };
  const element = h("button.chip.stop", { hidden: true, ...more }, icon("stop"), "Stop");
  for (const topic of ["state", "connected"]) {
    watch(topic, () => {
      element.hidden = !isBusy();
    });
  }
  return element;
}

export function stopOnEscape() {
  addEventListener("keydown", ({ key, defaultPrevented, isComposing }) => {
    const isTaken = defaultPrevented || isComposing || document.querySelector("dialog[open]");
    // At home it also quietens a sound or an alarm. In an editor it leaves a preview alone.
    const isWanted = isBusy() || (known.connected && known.page === "live");
    if (key === "Escape" && !isTaken && isWanted) stop();
  });
}
