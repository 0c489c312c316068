// A scene's keys as the editor has them: without the copy of the first that closes the loop.
import { known } from "../lib/store.js";

export const USUAL_HOLD_MS = 400;
export const holdOf = (key) => key.hold_ms ?? USUAL_HOLD_MS;
// A scene does not breathe unless it asks to.
export const usualOf = (field) => (field === "breath" ? 0 : known.vocabulary.pose[field].usual);
const bothEyes = (field) => field.replace(/_(left|right)$/, "");

export const readField = (key, field) => key[field] ?? key[bothEyes(field)] ?? usualOf(field);

// A file may give one number for both eyes. It does again whenever the two agree.
export function withField(key, field, value) {
  const pair = bothEyes(field);
  const fields = pair === field ? [field] : [`${pair}_left`, `${pair}_right`];
  const values = fields.map((each) => (each === field ? value : readField(key, each)));
  const changed = { ...key };
  for (const each of [pair, ...fields]) delete changed[each];
  const agree = values.every((each) => each === values[0]);
  for (const [index, each] of (agree ? [pair] : fields).entries()) {
    if (values[index] !== usualOf(field)) changed[each] = values[index];
  }
  return changed;
}

export function keysOf({ keys }) {
  const [first, last] = [keys[0], keys.at(-1)];
  const agree = (field) => readField(first, field) === readField(last, field);
  const isClosed = keys.length > 1 && Object.keys(known.vocabulary.pose).every(agree);
  return isClosed ? keys.slice(0, -1) : keys;
}

export const closed = (keys) => [...keys, { ...keys[0] }];
export const startOf = (keys, index) =>
  keys.slice(0, index).reduce((ms, key) => ms + holdOf(key), 0);
export const lengthOf = (keys) => startOf(keys, keys.length);

export function indexAt(keys, atMs) {
  let endMs = 0;
  const index = keys.findIndex((key) => {
    endMs += holdOf(key);
    return endMs > atMs;
  });
  return index < 0 ? keys.length - 1 : index;
}
