// The sliders for one key: its pose, its time and its easing.
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { titled } from "../lib/words.js";
import { selectField, slider, textField } from "../parts/fields.js";
import { holdOf, readField, usualOf, withField } from "./keys.js";

const LABELS = { x: "Across", y: "Down", mouth_x: "Mouth across", mouth_y: "Mouth down" };
// The first that matches a field's name takes it.
const GROUPS = [
  ["Eyes", /^(x|y|width|height|spread|pinch|turn|squash|tilt)$/],
  ["Mouth", /^(mouth|smile)/],
  ["Each eye", /^(size|shut|bend)/],
  ["Lids", /^(lid|cheek)/],
  ["Brows", /^brow/],
  ["Mood", /./],
];
const EASES = [
  ["both", "Gently"],
  ["in", "Speeding up"],
  ["out", "Slowing down"],
];

// `change` is given a function from the key to its successor, and the name of the control.
export function poseControls(change) {
  const sliders = Object.entries(known.vocabulary.pose).map(([field, range]) => {
    const onValue = (value) => change((key) => withField(key, field, value), field);
    return [
      field,
      slider(LABELS[field] ?? titled(field), { ...range, usual: usualOf(field) }, onValue),
    ];
  });
  const groupOf = (field) => GROUPS.find(([, pattern]) => pattern.test(field))[0];
  const groups = GROUPS.map(([title], index) =>
    h(
      "details",
      { open: index < 2 },
      h("summary", title),
      sliders.filter(([field]) => groupOf(field) === title).map(([, each]) => each),
    ),
  );
  const setHold = (text) =>
    hold.control.validity.valid && change((key) => ({ ...key, hold_ms: Number(text) }), "hold_ms");
  const limits = { type: "number", min: 0, max: 600_000, required: true };
  const hold = textField("To next key (ms)", "", setHold, limits);
  const ease = selectField("Gets there", EASES, "both", (ease) =>
    change((key) => ({ ...key, ease })),
  );
  const show = (key) => {
    for (const [field, each] of sliders) each.show(readField(key, field));
    hold.show(holdOf(key));
    ease.show(key.ease ?? "both");
  };
  return Object.assign(
    h("div.stack", h("div.fields.narrow", hold, ease), h("div.groups.folded", groups)),
    { show },
  );
}
