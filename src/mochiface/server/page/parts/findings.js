// The checker's word on a draft, kept up to date as it is edited.
import { fill, h } from "../lib/dom.js";
import { afterQuiet, newestOnly } from "../lib/pacing.js";
import { inWords } from "../lib/problems.js";
import { titled } from "../lib/words.js";
import { clearMarks, findField, labelOf, markField } from "./marks.js";

const STALE =
  "This was changed or deleted elsewhere while you edited it. Saving will ask what to do.";

// For a field that is not on show. A file counts from 0, and an editor from 1.
const placeOf = (field) =>
  titled(
    field
      .replace(/s?\[(\d+)\]/g, (_, index) => ` ${Number(index) + 1}`)
      .replace(/_ms$/, " time")
      .replaceAll(".", ", "),
  );

export function findings(currentDraft, allWell) {
  const list = h("ul.findings", { "aria-live": "polite", "aria-label": "Advice" });
  let shown;
  function sentence(page, finding) {
    const element = findField(page, finding.field);
    const place = finding.field && ((element && labelOf(element)) || placeOf(finding.field));
    return place ? `${place}: ${inWords(finding)}` : inWords(finding);
  }
  const check = newestOnly(async () => {
    const draft = currentDraft();
    if (!draft) return;
    const found = await draft.check();
    if (draft.isStale) found.unshift({ detail: STALE });
    const page = list.closest(".page") ?? list;
    clearMarks(page);
    for (const each of found) if (!each.is_advice) markField(page, each, { focus: false });
    if (shown === JSON.stringify(found)) return;
    shown = JSON.stringify(found);
    const items = found.map((each) =>
      h(each.is_advice ? "li.note.warning" : "li.note.fault", sentence(page, each)),
    );
    fill(list, items.length ? items : allWell && h("li.note.ok", allWell));
  });
  return Object.assign(list, { recheck: afterQuiet(250, check) });
}
