// The frame of an editor: its title, undo and redo, the checker's advice, saving and leaving.
import { h } from "../lib/dom.js";
import { History } from "../lib/history.js";
import { known, listen, same, watchOn } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { backButton, button, iconButton } from "./fields.js";
import { findings } from "./findings.js";
import { LOOK_TOPICS, lookStamp } from "./preview.js";

// A copy of `fields` without those that are as usual, as a person would write them.
export const withoutUsual = (fields, usual) =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => value !== undefined && !same(value, usual[name]),
    ),
  );

// The editor's `draft` is null while it is closed. `place` is where the user is in it, such as the
// chosen key, and comes back with an undo. `show` is called whenever there is something new to show.
export function draftEditor({ page, back, allWell, onClose, show }) {
  let history;
  const snapshot = () => ({ content: editor.draft.content, place: editor.place });

  function become(next) {
    const { draft } = editor;
    if (!next) return;
    [draft.content, editor.place] = [next.content, next.place];
    title.textContent = `Edit ${draft.name}`;
    const whose = draft.origin === "yours" ? "Saved" : "Built in";
    status.textContent = draft.isUnsaved ? "Not saved yet" : whose;
    [undo.disabled, redo.disabled] = [!history.past.length, !history.future.length];
    markUnsaved(page, element, draft.isUnsaved);
    show();
    advice.recheck();
  }
  // Changes with one `run`, such as a slider's drag, are undone together. An undefined field goes.
  function edit(fields, run, place = editor.place) {
    history.note(snapshot(), run);
    become({ content: withoutUsual({ ...editor.draft.content, ...fields }, {}), place });
  }
  async function save(saving = () => editor.draft.save()) {
    const isSaved = await saving();
    if (editor.draft) become(snapshot());
    return isSaved;
  }
  async function close() {
    if (!(await editor.draft?.mayLeave())) return;
    [editor.draft, element.hidden] = [null, true];
    markUnsaved(page, element, false);
    onClose();
  }
  function open(draft) {
    [editor.draft, editor.place, history, element.hidden] = [draft, 0, new History(), false];
    become(snapshot());
    scrollTo(0, 0);
    title.focus({ preventScroll: true });
  }
  // Fills the editor. `buttons` go in the bar at its foot, before Save.
  function layOut(body, buttons = []) {
    const saveButton = button("button.primary", "Save", () => save());
    element.append(
      h("header.row", backButton(back, close), title, undo, redo),
      ...body,
      h("div.row.savebar", status, buttons, saveButton),
    );
    return Object.assign(element, { open, close });
  }

  const [title, status] = [h("h1.grow", { tabIndex: -1 }), h("small.grow", { role: "status" })];
  const advice = findings(() => editor.draft, allWell);
  const undo = iconButton("undo", "Undo", () => become(history.undo(snapshot())));
  const redo = iconButton("redo", "Redo", () => become(history.redo(snapshot())));
  const endRun = () => history.endRun();
  const element = h("div.stack", { hidden: true, onchange: endRun });
  const editor = { draft: null, place: 0, advice, edit, endRun, save, layOut };

  addEventListener("keydown", (press) => {
    const isTyping = press.target.matches("input:not([type=range], [type=checkbox]), dialog *");
    const isMine = editor.draft && known.page === page && (press.ctrlKey || press.metaKey);
    if (!isMine || isTyping) return;
    const step = { z: press.shiftKey ? redo : undo, y: redo }[press.key.toLowerCase()];
    if (step) press.preventDefault();
    step?.click();
  });
  listen("library", async () => {
    const before = editor.draft?.content;
    if (!(await editor.draft?.catchUp()) || !editor.draft) return;
    // Undoing past someone else's edit would take it away unseen.
    if (!same(before, editor.draft.content)) history = new History();
    become(snapshot());
  });
  watchOn(page, LOOK_TOPICS, () => editor.draft && become(snapshot()), lookStamp);
  return editor;
}
