// The keys in a row, each with its picture and its time.
import { paintMoment } from "../animation/player.js";
import { fill, h, whenSeen } from "../lib/dom.js";
import { newestOnly, pause } from "../lib/pacing.js";
import { lookStamp } from "../parts/preview.js";
import { holdOf } from "./keys.js";

function thumbnail(onclick) {
  const [canvas, label] = [h("canvas.preview", { width: 160, height: 80 }), h("span")];
  const element = h("button.tile", { onclick }, canvas, label);
  const seen = new Promise((resolve) => whenSeen(canvas, resolve));
  const draw = newestOnly(async (pose) => {
    await seen;
    await paintMoment(canvas, "scene", { keys: [pose] }, 0);
    await pause(200);
  });
  let drawn;
  const show = (key, index, isChosen) => {
    const { hold_ms: _hold, ease: _ease, ...pose } = key;
    const wanted = JSON.stringify([pose, lookStamp()]);
    if (wanted !== drawn) draw(pose);
    drawn = wanted;
    fill(label, h("b", index + 1), ` ${holdOf(key)} ms`);
    element.ariaLabel = `Key ${index + 1}, ${holdOf(key)} ms`;
    element.ariaPressed = isChosen;
  };
  return Object.assign(element, { show });
}

export function strip(onChoose) {
  const element = h("div.strip", { role: "group", "aria-label": "Keys" });
  const show = (keys, chosen) => {
    while (element.children.length > keys.length) element.lastChild.remove();
    for (const [index, key] of keys.entries()) {
      const tile = element.children[index] ?? element.appendChild(thumbnail(() => onChoose(index)));
      tile.show(key, index, index === chosen);
    }
    const { offsetLeft, offsetWidth } = element.children[chosen];
    const least = offsetLeft + offsetWidth + 8 - element.clientWidth;
    element.scrollLeft = Math.min(Math.max(element.scrollLeft, least), offsetLeft - 8);
  };
  return Object.assign(element, { show });
}
