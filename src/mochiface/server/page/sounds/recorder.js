// A button that records, and a place where a recording waits while it cannot be sent.
import { refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { microphoneProblem, record } from "../lib/microphone.js";
import { known, listen } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { clock } from "../lib/words.js";
import { button } from "../parts/fields.js";

// A browser's clean-up for calls would take a purr for noise.
const AS_IT_IS = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

// `show` is given the button, and the time so far or else null. `onRecording` gets {path, file}.
export function recordButton(selector, show, onRecording) {
  let stop = null;
  async function begin() {
    const [began, page] = [performance.now(), known.page];
    stop = await record((level) => {
      element.style.setProperty("--level", level);
      show(element, clock(performance.now() - began));
      // Whatever takes the button away must not leave the microphone open.
      if (!element.isConnected) end();
    }, AS_IT_IS);
    show(element, clock(0));
    element.classList.add("recording");
    markUnsaved(page, element, true);
  }
  async function end() {
    const file = await stop();
    stop = null;
    show(element, null);
    element.classList.remove("recording");
    markUnsaved(known.page, element, false);
    return file;
  }
  async function finish() {
    const file = await end();
    if (!file.size) throw refusal("That was too short. Record for a little longer.");
    await onRecording({ path: "The recording", file });
  }
  const element = button(selector, "", () => (stop ? finish() : begin()));
  element.disabled = Boolean(microphoneProblem());
  show(element, null);
  return element;
}

const retries = new Set();
listen("connected", (isConnected) => {
  if (isConnected) for (const retry of retries) retry.click();
});

// Runs `send`. If the robot is away or its disk refuses, the audio waits in `place` to try again.
export async function sendOrKeep(place, send) {
  const page = known.page;
  const mayPass = (error) => error.isRefusal && (!error.problem || error.problem.code === "disk");
  const text = h("span.grow");
  const attempt = async () => {
    try {
      await send();
    } catch (error) {
      if (!mayPass(error)) {
        release();
        throw error;
      }
      text.textContent = `${error.message} Your recording is kept here until it can be sent.`;
      if (!note.isConnected) place.append(note);
      retries.add(retry);
      return markUnsaved(page, note, true);
    }
    release();
  };
  const release = () => {
    note.remove();
    retries.delete(retry);
    markUnsaved(page, note, false);
  };
  const retry = button("button", "Try again", attempt);
  const discard = button("button.quiet", "Discard", release);
  const note = h("div.row.note.warning.kept-recording", { role: "alert" }, text, discard, retry);
  await attempt();
}
