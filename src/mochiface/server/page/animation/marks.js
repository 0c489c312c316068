// Marks: small drawings or words that are pinned to the face.
import { fill, h, icon } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { button, selectField, slider, textField, toggle } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { pickPicture } from "../parts/picker.js";
import { preview } from "../parts/preview.js";
import { listEditor } from "./list.js";
import { motionList, ofMark } from "./motions.js";

const USUAL = { at: "face", x: 0, y: 0, size: 1, angle: 0, mirror: true };
const ANCHORS = [
  ["face", "The face"],
  ["eyes", "Both eyes"],
  ["left", "The left eye"],
  ["right", "The right eye"],
  ["mouth", "The mouth"],
];
const PLACE = {
  x: ["Across", -64, 64],
  y: ["Down", -32, 40],
  size: ["Size", 0, 4],
  angle: ["Angle", -180, 180],
};
// Where the eyes and the mouth do not hide a new mark.
const CLEAR_SPOT = { x: 48, y: 24 };

function pickGlyph(current) {
  const option = ({ name }) => ({
    value: name,
    label: spaced(name),
    picture: preview("glyph", name),
  });
  return pickPicture("Pick a drawing", known.library.glyphs.map(option), current);
}

function markControls(change, onMotionAdded) {
  let shown = {};
  const set = (name) => (value) => change({ [name]: value }, name);
  const drawing = button("button.drawing", "", async () => {
    const glyph = await pickGlyph(shown.glyph);
    if (glyph) change({ glyph });
  });
  const sliders = Object.entries(PLACE).map(([name, [label, min, max]]) => [
    name,
    slider(label, { min, max, usual: USUAL[name] }, set(name)),
  ]);
  const controls = {
    text: textField("Words", "", set("text"), { maxLength: 32 }),
    at: selectField("Pinned to", ANCHORS, "face", (at) =>
      change({ at, ...(at === "face" ? CLEAR_SPOT : { x: 0, y: 0 }) }),
    ),
    mirror: toggle("Mirror it on the right", true, set("mirror")),
    ...Object.fromEntries(sliders),
  };
  const motions = motionList(ofMark(), (motions, run) => change({ motions }, run), onMotionAdded);
  function show(mark, path) {
    if (mark.glyph && mark.glyph !== shown.glyph) {
      const isKnown = known.library.glyphs.some(({ name }) => name === mark.glyph);
      fill(drawing, isKnown && preview("glyph", mark.glyph), spaced(mark.glyph));
      drawing.ariaLabel = `${spaced(mark.glyph)}: pick another drawing`;
    }
    shown = mark;
    [drawing.hidden, controls.text.hidden] = [!mark.glyph, Boolean(mark.glyph)];
    controls.mirror.hidden = mark.at !== "eyes";
    // An angle may be "$hour", which no slider can show.
    const values = { ...mark, angle: Number(mark.angle) || 0 };
    for (const [name, control] of Object.entries(controls)) {
      named(`${path}.${name}`, control).show(values[name]);
    }
    motions.show(mark.motions, `${path}.motions`);
  }
  const element = h(
    "div.stack",
    h("div.fields.narrow.level", drawing, controls.text, controls.at, controls.mirror),
    h(
      "div.groups.folded",
      sliders.map(([, each]) => each),
    ),
    motions,
  );
  return Object.assign(element, { show });
}

export function markList(onMarks, onMotionAdded) {
  const makeBody = (change) => markControls(change, onMotionAdded);
  const list = listEditor({ noun: "Mark", usual: USUAL, makeBody, onList: onMarks });
  const addDrawing = async () => {
    const glyph = await pickGlyph();
    if (glyph) list.add({ glyph, ...CLEAR_SPOT, size: 0.7 });
  };
  const addWords = () => list.add({ text: "HI", ...CLEAR_SPOT });
  const adders = [
    button("button.chip", [icon("plus"), "Drawing"], addDrawing, { "aria-label": "Add a drawing" }),
    button("button.chip", [icon("plus"), "Words"], addWords, { "aria-label": "Add words" }),
  ];
  return Object.assign(h("div.stack", list, h("div.row.chips", adders)), { show: list.show });
}
