import { same } from "./store.js";

// Both sides' changes to the fields of `base`, or null if they changed one field in two ways.
export function merged(base, mine, theirs) {
  const result = {};
  for (const field of Object.keys({ ...theirs, ...mine })) {
    const isMine = !same(base[field], mine[field]);
    const isTheirs = !same(base[field], theirs[field]);
    if (isMine && isTheirs && !same(mine[field], theirs[field])) return null;
    const value = isMine ? mine[field] : theirs[field];
    if (value !== undefined) result[field] = value;
  }
  return result;
}
