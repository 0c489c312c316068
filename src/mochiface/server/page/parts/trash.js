// Deleting with a way back, and the list of what can be brought back.
import { call, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { newestOnly } from "../lib/pacing.js";
import { known, listen, watchOn } from "../lib/store.js";
import { choose } from "./dialogs.js";
import { button, iconButton } from "./fields.js";
import { toast } from "./toasts.js";

// After a row goes, the next slides under the pointer. The rest of a double click is not for that.
export function ignoreSecondClick() {
  addEventListener("click", ignoreRepeats, { capture: true });
}

function ignoreRepeats(click) {
  if (click.detail < 2) return removeEventListener("click", ignoreRepeats, { capture: true });
  click.stopPropagation();
  click.preventDefault();
}

const described = ({ name, built_in }) => (built_in ? `your changes to ${name}` : name);

async function restore(item) {
  const { id, name } = item;
  ignoreSecondClick();
  try {
    await post(`trash/${id}/restore`);
  } catch (error) {
    if (!error.isConflict) throw error;
    const text = `${error.message} If you replace it, it can be restored in turn.`;
    if (!(await choose(`Restore ${name}?`, text, { yes: "Replace it" }))) return;
    await post(`trash/${id}/restore?replace=true`);
  }
  toast(`Restored ${described(item)}.`);
}

export async function throwAway(path) {
  ignoreSecondClick();
  const item = await call("DELETE", path);
  toast(item.built_in ? `${item.name} is back to the original.` : `Deleted ${item.name}.`, () =>
    restore(item),
  );
}

async function erase(item) {
  const [id, name] = [item.id, described(item)];
  const sure = await choose(`Erase ${name}?`, "This cannot be undone.", { yes: "Erase for good" });
  if (sure) await call("DELETE", `trash/${id}`);
}

function row(item) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  const when = new Date(item.deleted_at * 1000).toLocaleString([], style);
  const what = item.built_in ? `your changes to this ${item.kind}` : item.kind;
  return h(
    "li.row",
    h("span.grow", h("b", item.name), h("small", ` ${what}, ${when}`)),
    button("button", "Restore", () => restore(item), { "aria-label": `Restore ${item.name}` }),
    iconButton("close", `Erase ${item.name} for good`, () => erase(item)),
  );
}

export function trash(page, kinds) {
  const [summary, list] = [h("summary"), h("ul.stack")];
  const element = h("details.card", { hidden: true }, summary, list);
  const load = newestOnly(async () => {
    const items = (await get("trash")).filter(({ kind }) => kinds.includes(kind));
    element.hidden = !items.length;
    summary.textContent = `Recently deleted (${items.length})`;
    fill(list, items.map(row));
  });
  watchOn(page, ["library"], load);
  // Erasing changes the trash alone, which leaves the library as it was.
  listen("changed", ({ what }) => what === "library" && known.page === page && load());
  return element;
}
