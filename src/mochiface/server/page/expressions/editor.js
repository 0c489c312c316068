// The editor for one expression: a pose, with its marks and motions.
import { animationEditor } from "../animation/editor.js";
import { poseControls } from "../animation/pose.js";
import { h } from "../lib/dom.js";
import { button, card, slider, textField, toggle } from "../parts/fields.js";
import { named } from "../parts/marks.js";

export const SHOWN_SECONDS = 4;
const BREATH_MS = 4000;
const GAZE = [
  ["Wanders across", { min: 0, max: 16, usual: 6 }],
  ["Wanders down", { min: 0, max: 7, usual: 3 }],
];
const SWITCHES = { blinks: "It blinks", is_face: "It talks, and wears the mode's marks" };

// Whole breaths, and enough of them for every motion to play once.
function lengthMs({ motions = [], marks = [] }) {
  const all = [...motions, ...marks.flatMap((mark) => mark.motions ?? [])];
  const ends = all.map((each) => (each.delay_ms ?? 0) + (each.cycles || 1) * each.period_ms);
  return BREATH_MS * Math.ceil(Math.max(1, ...ends) / BREATH_MS);
}

const emojiIn = (text) =>
  Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment.trim()).filter(Boolean);

export function expressionEditor(onClose) {
  const { editor, screen, layOut } = animationEditor({
    kind: "expression",
    page: "face",
    back: "Face",
    perform: ["Save and show", "express", { seconds: SHOWN_SECONDS }],
    onClose,
    show,
  });
  const gaze = () => editor.draft.content.gaze ?? GAZE.map(([, { usual }]) => usual);
  let shownDraft;

  function show() {
    const { content } = editor.draft;
    const atMs = shownDraft === editor.draft ? undefined : (content.poster_ms ?? 0);
    shownDraft = editor.draft;
    screen.show(content, { partsMs: [lengthMs(content)], atMs });
    pose.show(content.pose ?? {});
    if (!emoji.contains(document.activeElement)) emoji.show([content.emoji ?? []].flat().join(" "));
    for (const [index, each] of wandering.entries()) each.show(gaze()[index]);
    for (const [name, each] of switches) each.show(content[name] ?? true);
  }

  const pose = poseControls((changed, run) => editor.edit({ pose: changed }, run));
  const emoji = textField("Emoji", "", (text) => editor.edit({ emoji: emojiIn(text) }, "emoji"), {
    hint: "A reply that has one of these makes this face.",
  });
  const wandering = GAZE.map(([label, range], index) =>
    slider(label, range, (value) => editor.edit({ gaze: gaze().with(index, value) }, label)),
  );
  const switches = Object.entries(SWITCHES).map(([name, label]) => [
    name,
    toggle(label, true, (isOn) => editor.edit({ [name]: isOn ? undefined : false })),
  ]);
  const copy = button("button", "Save as a new expression", () =>
    editor.save(() => editor.draft.saveCopy()),
  );
  const uses = h(
    "small.grow",
    "Once it is saved, choose it for a reaction in ",
    h("a", { href: "#modes" }, "a mode"),
    ", or put it in ",
    h("a", { href: "#exports" }, "an export"),
    ".",
  );
  return layOut(
    [card("Pose", pose)],
    [
      named("emoji", emoji),
      h(
        "div.groups.folded",
        wandering,
        switches.map(([, each]) => each),
      ),
      h("div.row", uses, copy),
    ],
  );
}
