// A small picture from the robot's own engine.
import { calm, h } from "../lib/dom.js";
import { afterQuiet } from "../lib/pacing.js";
import { known, listen, publish, same } from "../lib/store.js";

// "restyled" counts the changes to each mode's unsaved look. A slider's whole drag is one change.
let settled = known.looks?.looks ?? {};
publish("restyled", {});
listen(
  "looks",
  afterQuiet(350, () => {
    const [before, counts] = [settled, { ...known.restyled }];
    settled = known.looks.looks;
    for (const mode of Object.keys({ ...before, ...settled })) {
      if (!same(before[mode], settled[mode])) counts[mode] = (counts[mode] ?? 0) + 1;
    }
    publish("restyled", counts);
    for (const image of document.querySelectorAll("img.preview")) image.update?.();
  }),
);

// Whatever changes how previews look. It goes into their addresses, so that they are fetched anew.
export function previewStamp() {
  const { theme, eye_color, speed } = known.settings.live;
  return [known.library.revision, theme, eye_color, speed].join();
}

// The same with the unsaved look, for a picture that does not follow that by itself.
export const lookStamp = (mode = known.state.mode) =>
  [previewStamp(), mode, known.restyled[mode]].join();
export const LOOK_TOPICS = ["library", "settings", "state", "restyled"];

// It comes as a still, which is quick to draw, and moves once `move` is called.
export function preview(kind, name, query = {}) {
  const image = h("img.preview", { alt: "", width: 256, height: 128, loading: "lazy" });
  let animated = false;
  image.update = () => {
    const asked = new URLSearchParams({ ...query, animated, stamp: lookStamp(query.mode) });
    const wanted = `/api/previews/${kind}/${name}?${asked}`;
    if (image.getAttribute("src") !== wanted) image.src = wanted;
  };
  image.move = (isMoving) => {
    animated = isMoving && !calm.matches;
    image.update();
  };
  image.update();
  return image;
}

export function movingPreview(...given) {
  const image = preview(...given);
  image.addEventListener("load", () => image.move(true), { once: true });
  return image;
}

// A button with a picture that moves while it is pointed at or has the focus.
export function tile(image, label, onclick, more) {
  const [start, stop] = [() => image.move?.(true), () => image.move?.(false)];
  const moving = { onpointerenter: start, onfocus: start, onpointerleave: stop, onblur: stop };
  return h("button.tile", { onclick, ...moving, ...more }, image, h("span", label));
}
