// /face: the face alone, filling the screen. With ?round it keeps inside a circle.
import { feelTouches } from "../companion/face.js";
import { keepAwake } from "../lib/awake.js";
import { h } from "../lib/dom.js";
import { afterQuiet } from "../lib/pacing.js";
import { connect, VIEWS } from "../lib/socket.js";
import { known, listen, publish, watch } from "../lib/store.js";
import { complain } from "../parts/toasts.js";
import { switches } from "./switches.js";

// The robot draws and sends every frame, so a larger screen gets a picture that it stretches.
const MOST_PIXELS = 500_000;

function fitToWindow() {
  const scale = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (innerWidth * innerHeight)));
  const size = [innerWidth, innerHeight].map((side) => Math.max(Math.round(side * scale), 16));
  if (known.connected !== undefined && `${size}` === `${VIEWS.color}`) return;
  VIEWS.color = size;
  connect();
}

function face() {
  const canvas = h("canvas", { id: "face" });
  listen("frame", (picture) => {
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
      [canvas.width, canvas.height] = [picture.width, picture.height];
    }
    canvas.getContext("2d").drawImage(picture, 0, 0);
  });
  const element = h("button.screen", { "aria-label": "The robot's face. Press to touch it." });
  element.append(canvas);
  feelTouches(element);
  return element;
}

function caption() {
  const element = h("p", { id: "caption", "aria-live": "polite" });
  const show = () => {
    const isLost = known.connected === false;
    const words = isLost ? "Looking for the robot…" : (known.state?.caption ?? "");
    if (element.textContent !== words) element.textContent = words;
    // While the robot draws words beside its face, these are left to screen readers.
    element.classList.toggle("unseen", !isLost && Boolean(known.state?.caption_drawn));
    document.body.classList.toggle("offline", isLost);
  };
  for (const topic of ["connected", "state"]) watch(topic, show);
  return element;
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason?.isRefusal) event.preventDefault();
  complain(event.reason?.message ?? "Something went wrong.");
});
addEventListener("resize", afterQuiet(200, fitToWindow));
listen("error", ({ detail }) => complain(detail));
publish("view", "color");
publish("isRound", new URLSearchParams(location.search).has("round"));
document.body.classList.toggle("circle", known.isRound);
document.body.prepend(face(), caption(), ...switches());
keepAwake("face");
fitToWindow();
