// The robot's volume and mute, and this page as its speaker.
import { act } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { newestOnly, pause } from "../lib/pacing.js";
import { send } from "../lib/socket.js";
import * as speaker from "../lib/speaker.js";
import { known, listen, publish, watch } from "../lib/store.js";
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

const WANTED = "soundHere";

// It is kept for this tab alone, so that a reload keeps the sound and a new tab does not take it.
function want(on) {
  if (on) sessionStorage.setItem(WANTED, "on");
  else sessionStorage.removeItem(WANTED);
  publish("soundHere", on ? "waiting" : "off");
  if (on) speaker.whenAllowed().then(() => known.soundHere === "waiting" && take());
  else send({ type: "speaker", on: false });
}

function take() {
  publish("soundHere", "on");
  send({ type: "speaker", on: true });
}

let wasSpeaker = false;
listen("opened", () => {
  wasSpeaker = false;
  if (known.soundHere === "on") take();
});
listen("state", (state) => {
  if (wasSpeaker && !state.speaker) want(false);
  wasSpeaker = state.speaker;
});
listen("hush", speaker.hush);
listen("sound", ({ samples, rate, volume }) => {
  const bytes = Uint8Array.from(atob(samples), (letter) => letter.charCodeAt(0));
  speaker.play(new Int16Array(bytes.buffer), rate, volume);
});
if (sessionStorage.getItem(WANTED)) want(true);

export function soundHere() {
  const element = toggle("Sound here, on this device", false, want);
  const hint = element.appendChild(h("small", { hidden: true }, "Click anywhere to start it."));
  watch("soundHere", (now) => {
    element.show(now !== "off");
    hint.hidden = true;
    setTimeout(() => {
      hint.hidden = known.soundHere !== "waiting";
    }, 500);
  });
  return element;
}

export const soundControls = () => [h("div.row.volume", mute(), volume()), soundHere()];
