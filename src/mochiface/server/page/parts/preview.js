// A small picture from the robot's own engine.
import { calm, h } from "../lib/dom.js";
import { known } from "../lib/store.js";

// Whatever changes how previews look. It goes into their addresses, so that they are fetched anew.
export function previewStamp() {
  const { theme, eye_color, speed } = known.settings.live;
  return [known.library.revision, theme, eye_color, speed].join();
}

// It comes as a still, which is quick to draw, and moves once `move` is called.
export function preview(kind, name, query = {}) {
  const address = (animated) =>
    `/api/previews/${kind}/${name}?${new URLSearchParams({ ...query, animated, stamp: previewStamp() })}`;
  const image = h("img.preview", { alt: "", width: 256, height: 128, loading: "lazy" });
  image.src = address(false);
  image.move = (isMoving) => {
    const wanted = address(isMoving && !calm.matches);
    if (image.getAttribute("src") !== wanted) image.src = wanted;
  };
  return image;
}

export function movingPreview(...given) {
  const image = preview(...given);
  image.addEventListener("load", () => image.move(true), { once: true });
  return image;
}

// A button with a picture that moves while it is pointed at or has the focus.
export function tile(image, label, onclick, more) {
  const [start, stop] = [() => image.move(true), () => image.move(false)];
  const moving = { onpointerenter: start, onfocus: start, onpointerleave: stop, onblur: stop };
  return h("button.tile", { onclick, ...moving, ...more }, image, h("span", label));
}
