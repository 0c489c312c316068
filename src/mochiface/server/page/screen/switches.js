// The switches of /face, behind a button that shows for a moment after each touch.
import { soundHere } from "../companion/sound.js";
import { h, icon } from "../lib/dom.js";
import { setHandsFree } from "../lib/hands-free.js";
import { microphoneProblem } from "../lib/microphone.js";
import { afterQuiet } from "../lib/pacing.js";
import { known, watch } from "../lib/store.js";
import { isDeaf } from "../live/brain.js";
import { cameraLight, cameraSwitch } from "../parts/camera.js";
import { carefulToggle, toggle } from "../parts/fields.js";

// Each entry is remembered on this device. Browsers let a page make sound or fill the screen only
// after a touch, so those that are on start at the first one. Add a `toggle` here for a new switch.
const SWITCHES = {
  sound: { make: soundHere, isUsual: true },
  microphone: { make: microphone, isUsual: false },
  camera: { make: cameraSwitch, isUsual: false },
  fill: { make: fillScreen, isUsual: matchMedia("(pointer: coarse)").matches },
};

function microphone() {
  const element = carefulToggle("Listen here, on this device", setHandsFree);
  element.hidden = true;
  element.control.disabled = Boolean(microphoneProblem());
  watch("handsFree", element.show);
  watch("brain", (brain) => {
    element.hidden = isDeaf(brain);
  });
  return element;
}

function advice() {
  const text = isSecureContext
    ? "This browser will not keep the screen on. Turn off this device's screen timeout."
    : "To listen here and to keep the screen on, start the robot with --https.";
  const element = h("small", { hidden: true }, text);
  watch("awake", (isAwake) => {
    element.hidden = isAwake;
  });
  return element;
}

function fillScreen() {
  const element = toggle("Fill the screen", false, (on) =>
    on ? document.documentElement.requestFullscreen() : document.exitFullscreen(),
  );
  document.addEventListener("fullscreenchange", () => element.show(document.fullscreenElement));
  element.hidden = !document.fullscreenEnabled;
  return element;
}

function remembered([name, { make, isUsual }]) {
  const element = make();
  const box = element.querySelector("input");
  const key = `face.${name}`;
  box.addEventListener("change", () => localStorage.setItem(key, box.checked));
  const start = () => {
    const isWanted = (localStorage.getItem(key) ?? String(isUsual)) === "true";
    if (isWanted && !box.checked && !element.hidden) box.click();
  };
  addEventListener("click", start, { once: true });
  return element;
}

function captions() {
  const show = (on) => {
    localStorage.setItem("face.captions", on);
    document.body.classList.toggle("no-captions", !on);
  };
  const isOn = localStorage.getItem("face.captions") !== "false";
  show(isOn);
  return toggle("Captions", isOn, show);
}

export function switches() {
  const panel = h(
    "div.card.stack",
    { id: "switches", popover: "auto" },
    Object.entries(SWITCHES).map(remembered),
    captions(),
    advice(),
    h("a", { href: "/" }, "Open the dashboard"),
  );
  const opener = h(
    "button.round.quiet",
    { id: "opener", "aria-label": "Switches", popoverTargetElement: panel },
    icon("settings"),
  );
  const hint = h("p", { id: "hint" }, "Touch me to begin");
  addEventListener("click", () => hint.remove(), { once: true });

  const light = h("span", { id: "light", role: "img", "aria-label": "Microphone open" });
  for (const topic of ["handsFree", "brain"]) {
    watch(topic, () => {
      light.hidden = !(known.handsFree || known.brain?.microphone_open);
    });
  }

  const fade = afterQuiet(4000, () => document.body.classList.remove("stirred"));
  const stir = () => {
    document.body.classList.add("stirred");
    fade();
  };
  for (const type of ["pointerdown", "pointermove"]) addEventListener(type, stir);
  stir();
  return [hint, light, cameraLight(), opener, panel];
}
