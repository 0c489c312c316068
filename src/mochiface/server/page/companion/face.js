// The live face. A click touches it, a drag strokes it, and its eyes follow the pointer.
import { h } from "../lib/dom.js";
import { newestOnly, pause } from "../lib/pacing.js";
import { send, VIEWS } from "../lib/socket.js";
import { known, listen, watch } from "../lib/store.js";
import { moveLikeAHead } from "./head.js";

const STROKE_PX = 40;
const BETWEEN_STROKES_MS = 1200;
const GLANCES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function face() {
  const canvas = h("canvas", { id: "face" });
  const title = "Click to touch, drag to stroke";
  const label = "The robot's face. Press to touch it. The arrow keys make it look about.";
  const head = h("button.head", { title, "aria-label": label }, canvas);
  watch("view", (view) => {
    [canvas.width, canvas.height] = VIEWS[view];
    canvas.className = view;
  });
  listen("frame", (picture) => {
    if (picture.width === canvas.width) canvas.getContext("2d").drawImage(picture, 0, 0);
  });
  feelTouches(head);
  followPointer(head);
  moveLikeAHead(head);
  return head;
}

export function feelTouches(head) {
  let drag = null;
  let wasStroke = false;
  head.onpointerdown = ({ pointerId, clientX, clientY, button }) => {
    if (button) return;
    head.setPointerCapture(pointerId);
    drag = { x: clientX, y: clientY, distance: 0, strokedAt: -Infinity };
    wasStroke = false;
  };
  head.onpointermove = ({ clientX, clientY, timeStamp }) => {
    if (!drag) return;
    drag.distance += Math.hypot(clientX - drag.x, clientY - drag.y);
    Object.assign(drag, { x: clientX, y: clientY });
    if (drag.distance < STROKE_PX || timeStamp - drag.strokedAt < BETWEEN_STROKES_MS) return;
    Object.assign(drag, { distance: 0, strokedAt: timeStamp });
    wasStroke = true;
    send({ event: "stroked" });
  };
  head.onlostpointercapture = () => {
    drag = null;
  };
  // A click from the keyboard has no `detail`, and cannot be the end of a stroke.
  head.onclick = ({ detail }) => {
    if (!(detail && wasStroke)) send({ event: "touched" });
  };
}

function followPointer(head) {
  const look = newestOnly(async (x, y) => {
    send({ event: "look_at", x, y, seconds: 1.5 });
    await pause(80);
  });
  addEventListener("pointermove", ({ clientX, clientY, target }) => {
    // On the other pages, the face is there to show an edit, and should hold still for it.
    if (known.page !== "live" && !head.contains(target)) return;
    const { left, top, width, height } = head.getBoundingClientRect();
    const share = (offset, reach) => Number(Math.tanh(offset / reach).toFixed(2));
    look(
      share(clientX - left - width / 2, width / 2),
      share(clientY - top - height / 2, height / 2),
    );
  });
  head.onkeydown = (press) => {
    if (!GLANCES[press.key]) return;
    press.preventDefault();
    look(...GLANCES[press.key]);
  };
}
