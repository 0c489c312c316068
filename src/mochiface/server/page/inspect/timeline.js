// What the robot did, the newest first, with what it ignored and why.
import { h } from "../lib/dom.js";
import { known, watch } from "../lib/store.js";
import { clock, spaced } from "../lib/words.js";
import { card } from "../parts/fields.js";

function detailOf({ reason, text, cause, fault, faults }) {
  if (faults) return `while there is a fault: ${faults.join(", ")}`;
  if (cause) return `after ${spaced(cause)}${fault ? `: ${fault}` : ""}`;
  return fault ?? reason ?? text;
}

function row(record) {
  const [{ at_ms, kind, name }, detail] = [record, detailOf(record)];
  return h(
    "li",
    { "data-kind": kind },
    h("time", clock(at_ms)),
    h("span.kind", kind),
    h("span", h("b", spaced(name)), detail && h("small", ` ${detail}`)),
  );
}

export function timeline() {
  const list = h("ol", { id: "timeline", tabIndex: 0, "aria-label": "Recent events" });
  const rows = new WeakMap();
  watch("history", () => {
    for (const record of known.history) if (!rows.has(record)) rows.set(record, row(record));
    list.replaceChildren(...known.history.map((record) => rows.get(record)));
  });
  return card("Timeline", list);
}
