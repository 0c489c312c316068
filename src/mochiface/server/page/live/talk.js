// Hold to talk: the robot listens through this device's microphone while the button is down.
import { act, post } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { microphoneProblem, record } from "../lib/microphone.js";
import { send } from "../lib/socket.js";
import { known, listen, watch } from "../lib/store.js";
import { complain, toast } from "../parts/toasts.js";
import { isDeaf } from "./brain.js";

const SHORTEST_MS = 300;
const LONGEST_MS = 28_000;
const NO_BRAIN = "The microphone is off because this robot runs without its brain.";
const NO_HEARING = "The microphone is off because this robot has no hearing.";

function brainProblem() {
  if (!known.brain) return NO_BRAIN;
  return isDeaf(known.brain) ? NO_HEARING : "";
}

export function holdToTalk() {
  const [label, why] = [h("span", "Hold to talk"), h("small", { id: "talk-why" })];
  const button = h("button.talk", { "aria-describedby": why.id }, icon("microphone"), label);
  let release = null;
  let wasStopped = false;
  listen("trace", ({ kind, cause }) => {
    wasStopped ||= kind === "state" && cause === "cancel";
  });

  async function talk(released) {
    let session;
    wasStopped = false;
    const stop = await record((level) => {
      button.style.setProperty("--level", level);
      if (session !== undefined) send({ event: "audio_level", level, session });
    });
    const began = performance.now();
    let recording;
    try {
      ({ session } = await act("wake_word", { own_ears: true }));
      label.textContent = "Listening…";
      await released;
    } finally {
      recording = await stop();
      label.textContent = "Hold to talk";
      button.style.removeProperty("--level");
    }
    // Stop was pressed meanwhile, or another question took its place.
    if (known.state.session > session || wasStopped) return;
    if (performance.now() - began >= SHORTEST_MS && recording.size) {
      // The answer is not waited for, so that the button can be pressed again to interrupt it.
      post("brain/hear", recording).catch((error) => complain(error.message));
    } else {
      send({ event: "cancel", session });
      toast("Keep the button down while you speak.");
    }
  }

  async function press() {
    if (release || button.disabled) return;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const limit = setTimeout(release, LONGEST_MS);
    button.ariaPressed = "true";
    await talk(released).finally(() => {
      clearTimeout(limit);
      release = null;
      button.ariaPressed = "false";
    });
  }

  const letGo = () => release?.();
  Object.assign(button, { onlostpointercapture: letGo, onkeyup: letGo, onblur: letGo });
  button.onpointerdown = ({ pointerId }) => {
    button.setPointerCapture(pointerId);
    return press();
  };
  button.onkeydown = ({ key, repeat }) => {
    if (key !== " " && key !== "Enter") return true;
    if (!repeat) press();
    return false;
  };
  // A screen reader sends a bare click and cannot hold, so one click starts and the next ends.
  button.onclick = ({ detail }) => detail || (release ? letGo() : press());
  button.oncontextmenu = () => false;

  const explain = () => {
    why.textContent = microphoneProblem() || brainProblem();
    button.disabled = Boolean(why.textContent);
  };
  explain();
  watch("brain", explain);
  return h("div.field", button, why);
}
