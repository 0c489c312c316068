// Keeps the screen on while any part of the page wants it. The topic "awake" says whether it is.
import { newestOnly } from "./pacing.js";
import { publish } from "./store.js";

const reasons = new Set();
let lock;

const review = newestOnly(async () => {
  if (!reasons.size) await lock?.release();
  else if (!document.hidden && lock?.released !== false) {
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  }
  publish("awake", lock?.released === false);
});

export function keepAwake(reason, on = true) {
  reasons[on ? "add" : "delete"](reason);
  review();
}

// The lock ends whenever the page is hidden, and Safari gives it only after a touch.
document.addEventListener("visibilitychange", review);
addEventListener("click", review);
