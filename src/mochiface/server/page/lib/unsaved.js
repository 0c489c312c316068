// Which pages hold edits that are not saved. Their tabs say so, and so does closing the window.
import { known, publish, watch } from "./store.js";

const holders = new Map();
const isTryingOn = () => Object.keys(known.looks?.looks ?? {}).length > 0;

export function markUnsaved(page, holder, isUnsaved) {
  if (isUnsaved) holders.set(holder, page);
  else holders.delete(holder);
  publish("unsaved", [...new Set(holders.values())]);
}

export function watchUnsaved(page, listener) {
  const check = () =>
    listener((page === "face" && isTryingOn()) || Boolean(known.unsaved?.includes(page)));
  watch("unsaved", check);
  watch("looks", check);
}

addEventListener("beforeunload", (leaving) => {
  if (holders.size || isTryingOn()) leaving.preventDefault();
});
