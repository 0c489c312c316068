// The switches that have the robot listen, through its own microphone or this device's.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { setHandsFree } from "../lib/hands-free.js";
import { microphoneProblem } from "../lib/microphone.js";
import { watch } from "../lib/store.js";
import { either } from "../lib/words.js";
import { card, carefulToggle } from "../parts/fields.js";
import { isDeaf } from "./brain.js";

const howToWake = ({ wakes_to }) =>
  wakes_to.length
    ? `Say ${either(wakes_to.map((phrase) => `“${phrase}”`))}, and then your question.`
    : "It has no wake word, so it listens only when a button is pressed.";

export function microphoneSwitches() {
  const hint = h("small");
  const own = carefulToggle("Listen with the robot's own microphone", (on) =>
    call("PUT", "brain/listening", { on }),
  );
  const here = carefulToggle("Listen here, on this device", setHandsFree);
  here.control.disabled = Boolean(microphoneProblem());
  watch("handsFree", here.show);
  watch("brain", (brain) => {
    own.show(brain.listening);
    hint.textContent = `${howToWake(brain)} ${microphoneProblem()}`;
  });
  return h("div.switches", own, here, hint);
}

export function listening() {
  const light = h("output.light", { id: "microphone" });
  const element = card("Hands-free", microphoneSwitches(), light);
  element.hidden = true;
  watch("brain", (brain) => {
    element.hidden = isDeaf(brain) && !brain.listening;
    light.value = brain.microphone_open ? "Microphone open" : "Microphone closed";
    light.classList.toggle("off", !brain.microphone_open);
  });
  return element;
}
