// A scene's keys as the editor has them: without the copy of the first that closes the loop.
import { rangeOf, readField } from "../animation/pose.js";
import { known } from "../lib/store.js";

export const USUAL_HOLD_MS = 400;
export const holdOf = (key) => Math.max(Number(key.hold_ms ?? USUAL_HOLD_MS), 0);
// A scene does not breathe unless it asks to.
export const usualOf = (field) => (field === "breath" ? 0 : rangeOf(field).usual);

export function keysOf({ keys }) {
  const [first, last] = [keys[0], keys.at(-1)];
  const agree = (field) => readField(first, field, usualOf) === readField(last, field, usualOf);
  const isClosed = keys.length > 1 && Object.keys(known.vocabulary.pose).every(agree);
  return isClosed ? keys.slice(0, -1) : keys;
}

export const closed = (keys) => [...keys, { ...keys[0] }];
export const startOf = (keys, index) =>
  keys.slice(0, index).reduce((ms, key) => ms + holdOf(key), 0);

export function indexAt(keys, atMs) {
  let endMs = 0;
  const index = keys.findIndex((key) => {
    endMs += holdOf(key);
    return endMs > atMs;
  });
  return index < 0 ? keys.length - 1 : index;
}
