// The keyframe editor for one scene.
import { act, download, post } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { known, listen, same, watchOn } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { backButton, button, iconButton, textField } from "../parts/fields.js";
import { findings } from "../parts/findings.js";
import { previewStamp } from "../parts/preview.js";
import { History } from "./history.js";
import { closed, indexAt, keysOf, startOf } from "./keys.js";
import { player } from "./player.js";
import { poseControls } from "./pose.js";
import { strip } from "./strip.js";

export function sceneEditor(onClose) {
  let draft = null;
  let chosen = 0;
  let history;
  const keys = () => keysOf(draft.content);
  const snapshot = () => ({ content: draft.content, chosen });

  function show(seek = true) {
    const all = keys();
    chosen = Math.min(chosen, all.length - 1);
    title.textContent = `Edit ${draft.name}`;
    keyTitle.textContent = `Key ${chosen + 1} of ${all.length}`;
    status.textContent = draft.isUnsaved
      ? "Not saved yet"
      : draft.origin === "yours"
        ? "Saved"
        : "Built in";
    description.show(draft.content.description);
    screen.show(chosen, seek ? startOf(all, chosen) : null);
    row.show(all, chosen);
    pose.show(all[chosen]);
    [undo.disabled, redo.disabled] = [!history.past.length, !history.future.length];
    [earlier.disabled, later.disabled] = [chosen === 0, chosen === all.length - 1];
    remove.disabled = all.length === 1;
    markUnsaved("scenes", element, draft.isUnsaved);
  }
  function become(next) {
    if (!next) return;
    [draft.content, chosen] = [next.content, next.chosen];
    show();
    advice.recheck();
  }
  function edit(fields, nowChosen, run) {
    history.note(snapshot(), run);
    become({ content: { ...draft.content, ...fields }, chosen: nowChosen });
  }
  const setKeys = (all, nowChosen, run) => edit({ keys: closed(all) }, nowChosen, run);
  const move = (by) => () =>
    setKeys(
      keys()
        .toSpliced(chosen, 1)
        .toSpliced(chosen + by, 0, keys()[chosen]),
      chosen + by,
    );
  function choose(index, seek) {
    chosen = index;
    history.endRun();
    screen.stop();
    show(seek);
  }

  async function save() {
    const isSaved = await draft.save();
    become(snapshot());
    return isSaved;
  }
  const perform = async () =>
    (!draft.isUnsaved || (await save())) && act("scene", { name: draft.name });
  async function saveGif() {
    const made = await post("exports/scene", { content: { ...draft.content, name: draft.name } });
    download(made.download, made.file);
  }
  async function close() {
    if (!(await draft.mayLeave())) return;
    screen.stop();
    draft = null;
    element.hidden = true;
    markUnsaved("scenes", element, false);
    onClose();
  }
  function open(opened) {
    [draft, chosen, history, element.hidden] = [opened, 0, new History(), false];
    become(snapshot());
    scrollTo(0, 0);
    title.focus({ preventScroll: true });
  }

  const [title, keyTitle, status] = [
    h("h1.grow", { tabIndex: -1 }),
    h("h2.grow"),
    h("small.grow", { role: "status" }),
  ];
  const screen = player(
    () => draft.content,
    (atMs) => choose(indexAt(keys(), atMs), false),
  );
  const row = strip((index) => choose(index, true));
  const pose = poseControls((change, run) =>
    setKeys(keys().with(chosen, change(keys()[chosen])), chosen, run),
  );
  const description = textField("Description", "", (text) =>
    edit({ description: text }, chosen, "description"),
  );
  const advice = findings(() => draft, "The checker is happy with this scene.");
  screen.append(advice);
  const undo = iconButton("undo", "Undo", () => become(history.undo(snapshot())));
  const redo = iconButton("redo", "Redo", () => become(history.redo(snapshot())));
  const [earlier, later] = [
    iconButton("left", "Move this key earlier", move(-1)),
    iconButton("right", "Move this key later", move(1)),
  ];
  const remove = iconButton("trash", "Delete this key", () =>
    setKeys(keys().toSpliced(chosen, 1), chosen),
  );
  const add = button(
    "button",
    [icon("plus"), "Add"],
    () => setKeys(keys().toSpliced(chosen, 0, keys()[chosen]), chosen + 1),
    { "aria-label": "Add a key" },
  );

  const element = h(
    "div.stack",
    { hidden: true, onchange: () => history.endRun() },
    h("header.row", backButton("All scenes", close), title, undo, redo),
    h("div.card.stage", screen),
    row,
    h(
      "section.card.stack",
      h("div.row", keyTitle, h("div.row.tools", earlier, later, remove), add),
      pose,
    ),
    h("div.card", description),
    h(
      "div.row.savebar",
      status,
      button("button", [icon("download"), "GIF"], saveGif, { "aria-label": "Download as a GIF" }),
      button("button", "Save and perform", perform),
      button("button.primary", "Save", save),
    ),
  );

  addEventListener("keydown", (press) => {
    const isTyping = press.target.matches("input:not([type=range]), dialog *");
    if (!draft || known.page !== "scenes" || isTyping || !(press.ctrlKey || press.metaKey)) return;
    const step = { z: press.shiftKey ? redo : undo, y: redo }[press.key.toLowerCase()];
    if (step) press.preventDefault();
    step?.click();
  });
  listen("library", async () => {
    const before = draft?.content;
    if (!(await draft?.catchUp()) || !draft) return;
    // Undoing past someone else's edit would take it away unseen.
    if (!same(before, draft.content)) history = new History();
    become(snapshot());
  });
  watchOn(
    "scenes",
    ["state", "settings"],
    () => draft && show(),
    () => [known.state.mode, previewStamp()],
  );
  return Object.assign(element, { open, close });
}
