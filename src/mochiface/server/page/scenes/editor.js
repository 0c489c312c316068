// The keyframe editor for one scene.
import { animationEditor } from "../animation/editor.js";
import { numberField } from "../animation/number.js";
import { poseControls } from "../animation/pose.js";
import { h, icon } from "../lib/dom.js";
import { button, iconButton, selectField } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { closed, holdOf, indexAt, keysOf, startOf, USUAL_HOLD_MS, usualOf } from "./keys.js";
import { strip } from "./strip.js";

const EASES = [
  ["both", "Gently"],
  ["in", "Speeding up"],
  ["out", "Slowing down"],
];

export function sceneEditor(onClose) {
  // The editor's `place` is the chosen key.
  const { editor, screen, layOut } = animationEditor({
    kind: "scene",
    page: "scenes",
    back: "All scenes",
    perform: ["Save and perform", "scene"],
    onScrub: (atMs) => choose(indexAt(keys(), atMs), atMs),
    onClose,
    show,
  });
  const keys = () => keysOf(editor.draft.content);
  const key = () => keys()[editor.place];

  function show(atMs) {
    const all = keys();
    editor.place = Math.min(editor.place, all.length - 1);
    const chosen = editor.place;
    keyTitle.textContent = `Key ${chosen + 1} of ${all.length}`;
    atMs ??= startOf(all, chosen);
    screen.show(editor.draft.content, { partsMs: all.map(holdOf), chosen, atMs });
    row.show(all, chosen);
    pose.show(key());
    named(`keys[${chosen}].hold_ms`, hold).show(key().hold_ms ?? USUAL_HOLD_MS);
    ease.show(key().ease ?? "both");
    [earlier.disabled, later.disabled] = [chosen === 0, chosen === all.length - 1];
    remove.disabled = all.length === 1;
  }
  function choose(index, atMs) {
    editor.place = index;
    editor.endRun();
    screen.stop();
    show(atMs);
    editor.advice.recheck();
  }
  const setKeys = (all, chosen, run) => editor.edit({ keys: closed(all) }, run, chosen);
  const setKey = (changed, run) => setKeys(keys().with(editor.place, changed), editor.place, run);
  const others = () => keys().toSpliced(editor.place, 1);
  const insert = (among, index) => setKeys(among.toSpliced(index, 0, key()), index);
  const move = (by) => () => insert(others(), editor.place + by);

  const keyTitle = h("h2.grow");
  const row = strip((index) => choose(index));
  const pose = poseControls(setKey, usualOf);
  const hold = numberField("To next key (ms)", (ms) => setKey({ ...key(), hold_ms: ms }, "hold"));
  const ease = selectField("Gets there", EASES, "both", (ease) => setKey({ ...key(), ease }));
  const earlier = iconButton("left", "Move this key earlier", move(-1));
  const later = iconButton("right", "Move this key later", move(1));
  const remove = iconButton("trash", "Delete this key", () => setKeys(others(), editor.place));
  const add = button("button", [icon("plus"), "Add"], () => insert(keys(), editor.place + 1), {
    "aria-label": "Add a key",
  });
  return layOut([
    row,
    h(
      "section.card.stack",
      h("div.row", keyTitle, h("div.row.tools", earlier, later, remove), add),
      h("div.fields.narrow", hold, ease),
      pose,
    ),
  ]);
}
