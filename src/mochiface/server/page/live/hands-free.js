// The switch that makes this device the robot's microphone.
import { h } from "../lib/dom.js";
import { setHandsFree } from "../lib/hands-free.js";
import { microphoneProblem } from "../lib/microphone.js";
import { watch } from "../lib/store.js";
import { card, toggle } from "../parts/fields.js";
import { howToWake, isDeaf } from "./brain.js";

export function listenHere() {
  const choice = toggle("Listen here, on this device", false, (on) =>
    setHandsFree(on).catch((error) => {
      choice.show(false);
      throw error;
    }),
  );
  choice.control.disabled = Boolean(microphoneProblem());
  watch("handsFree", choice.show);
  return choice;
}

export function handsFree() {
  const hint = h("small");
  const element = Object.assign(card("Hands-free", listenHere(), hint), { hidden: true });
  watch("brain", (brain) => {
    element.hidden = isDeaf(brain);
    hint.textContent =
      microphoneProblem() ||
      `${howToWake(brain)} Turn on “Sound here” as well, and this device is the whole robot.`;
  });
  return element;
}
