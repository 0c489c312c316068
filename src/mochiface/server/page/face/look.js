// The current mode's look, which the running robot tries on until it is saved.
import { act, call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { Draft } from "../lib/draft.js";
import { newestOnly } from "../lib/pacing.js";
import { known, listen, publish, same, watchOn } from "../lib/store.js";
import { withoutUsual } from "../parts/editor.js";
import { button } from "../parts/fields.js";
import { toast } from "../parts/toasts.js";
import { lookControls } from "./controls.js";

const STOCK = { eyes: null, mouth: null, eye_color: null };
const lookOf = (content) =>
  Object.fromEntries(Object.keys(STOCK).map((field) => [field, content[field] ?? null]));

export function lookEditor() {
  let draft = null;
  let original = {};
  let look = {};
  let sending = 0;

  // A null is written only where the built-in file has one, so that the two can be the same again.
  const wearing = (content, worn) =>
    withoutUsual({ ...content, ...worn }, withoutUsual(STOCK, original));
  const send = newestOnly(async (mode, worn) =>
    publish("looks", await call("PUT", `looks/${mode}`, worn)),
  );
  async function wear(worn, mode = draft.name) {
    look = withoutUsual(worn, lookOf(draft.saved));
    show();
    sending += 1;
    await send(mode, look).finally(() => sending--);
  }

  function show() {
    draft.content = wearing(draft.saved, look);
    controls.show(draft.content);
    const isWorn = Object.keys(look).length > 0;
    const others = Object.keys(known.looks.looks).filter((mode) => mode !== draft.name);
    const elsewhere = others.length ? ` Also not saved: ${others.join(", ")}.` : "";
    status.textContent = (isWorn ? "Trying this on. Not saved yet." : "As saved.") + elsewhere;
    title.textContent = `Eye style of ${draft.name}`;
    save.disabled = revert.disabled = !isWorn;
    copy.disabled = false;
    restore.disabled = same(lookOf(draft.content), lookOf(original));
  }

  const follow = newestOnly(async () => {
    const { mode } = known.state;
    if (draft?.name === mode) await draft.catchUp();
    else {
      [draft, original] = await Promise.all([
        Draft.open("mode", mode),
        get(`looks/${mode}/original`),
      ]);
    }
    if (sending) return;
    look = known.looks.looks[mode] ?? {};
    if (draft.isStale && !Object.keys(look).length) draft = await Draft.open("mode", mode);
    show();
  });

  async function putBack(mode, before) {
    const again = await Draft.open("mode", mode);
    again.content = wearing(again.content, before);
    await again.save();
  }
  async function keep(saving) {
    const [kept, mode, before] = [draft, draft.name, lookOf(draft.saved)];
    const tried = lookOf(draft.content);
    if (!(await saving())) return;
    if (kept.name !== mode) {
      original = {};
      await act("mode", { name: kept.name });
    } else if (same(lookOf(kept.saved), tried)) {
      toast(`Saved the look of ${mode}.`, () => putBack(mode, before));
    }
    await wear({}, mode);
  }

  const controls = lookControls((fields) => wear({ ...look, ...fields }));
  const [title, status] = [h("h2.grow", "Eye style"), h("small.grow", { role: "status" })];
  const off = { disabled: true };
  const restore = button("button.chip", "Original look", () => wear(lookOf(original)), off);
  const revert = button("button.quiet", "Revert", () => wear({}), off);
  const copy = button("button", "Save as a new mode", () => keep(() => draft.saveCopy()), off);
  const save = button("button.primary", "Save", () => keep(() => draft.save()), off);

  const summary = () => [known.state.mode, known.looks, known.library.revision];
  watchOn("face", ["state", "looks", "library"], follow, summary);
  // A robot that restarts has forgotten what it was trying on, and this page has not.
  let before = known.looks;
  listen("looks", (now) => {
    const lost = now.run === before.run ? {} : before.looks;
    before = now;
    for (const [mode, worn] of Object.entries(lost)) call("PUT", `looks/${mode}`, worn);
  });
  return h(
    "section.card.stack",
    { "aria-label": "Eye style" },
    h("div.row.wide", title, restore),
    controls,
    h("div.row.savebar", status, revert, copy, save),
  );
}
