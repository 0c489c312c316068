// The checker's word on a draft, kept up to date as it is edited.
import { fill, h } from "../lib/dom.js";
import { afterQuiet, newestOnly } from "../lib/pacing.js";

const STALE =
  "This was changed or deleted elsewhere while you edited it. Saving will ask what to do.";

// The checker counts keys from 0, as a file does. The editor counts from 1.
const readable = (text) =>
  text
    .replace(/^keys\[(\d+)\]/, (_, index) => `Key ${Number(index) + 1}`)
    .replace(/^keys: /, "")
    .replace("Every hold_ms", "Every key's time");

export function findings(currentDraft, allWell) {
  const list = h("ul.findings", { "aria-live": "polite", "aria-label": "Advice" });
  let shown;
  const check = newestOnly(async () => {
    const draft = currentDraft();
    if (!draft) return;
    const found = await draft.check();
    if (draft.isStale) found.unshift({ text: STALE });
    if (shown === JSON.stringify(found)) return;
    shown = JSON.stringify(found);
    const items = found.map(({ text, is_advice }) =>
      h(is_advice ? "li.note.warning" : "li.note.fault", readable(text)),
    );
    fill(list, items.length ? items : allWell && h("li.note.ok", allWell));
  });
  return Object.assign(list, { recheck: afterQuiet(250, check) });
}
