// The robot's volume and mute, and this page as its speaker.
import { act } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { newestOnly, pause } from "../lib/pacing.js";
import { send } from "../lib/socket.js";
import * as speaker from "../lib/speaker.js";
import { known, listen, watch } from "../lib/store.js";
import { iconButton, slider, toggle } from "../parts/fields.js";

function volume() {
  let isMoving = false;
  const show = () => isMoving || element.show(known.settings.live.volume);
  // Each change is saved, and a memory card should not be written thirty times a second.
  const change = newestOnly(async (volume) => {
    await act("settings", { volume });
    await pause(250);
  });
  const move = async (value) => {
    isMoving = true;
    await change(value).finally(() => {
      isMoving = false;
    });
    show();
  };
  const range = { min: 0, max: 1, usual: 0.5, step: 0.05 };
  const element = slider("Volume", range, move, (value) => `${Math.round(value * 100)}%`);
  watch("settings", show);
  return element;
}

function mute() {
  const element = iconButton("loud", "Mute", () =>
    act("settings", { mute: !known.settings.live.mute }),
  );
  watch("settings", ({ live }) => {
    element.ariaPressed = live.mute;
    fill(element, icon(live.mute ? "muted" : "loud"));
  });
  return element;
}

export function soundHere() {
  const element = toggle("Sound here, on this device", false, (on) => {
    speaker.wake();
    send({ type: "speaker", on });
  });
  let wasSpeaker = false;
  watch("state", (state) => {
    if (state.speaker !== wasSpeaker) element.show(state.speaker);
    wasSpeaker = state.speaker;
  });
  listen("opened", () => element.control.checked && send({ type: "speaker", on: true }));
  listen("hush", speaker.hush);
  listen("sound", ({ samples, rate, volume }) => {
    const bytes = Uint8Array.from(atob(samples), (letter) => letter.charCodeAt(0));
    speaker.play(new Int16Array(bytes.buffer), rate, volume);
  });
  return element;
}

export const soundControls = () => [h("div.row.volume", mute(), volume()), soundHere()];
