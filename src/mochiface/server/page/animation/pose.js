// A pose's fields, and the sliders for them.
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { titled } from "../lib/words.js";
import { slider, toggle } from "../parts/fields.js";

const LABELS = {
  x: "Across",
  y: "Down",
  size: "Eye size",
  pupil: "Pupil size",
  cheek: "Lower lid",
  brows: "Show brows",
  brow: "Raise brow",
  mouth_x: "Mouth across",
  mouth_y: "Mouth down",
};
// The first that matches a field's name takes it.
const GROUPS = [
  ["Eyes", /^(x|y|width|height|spread|pinch|turn|squash|tilt|pupil)$/],
  ["Mouth", /^(mouth|smile)/],
  ["Lids", /^(lid|cheek)/],
  ["Winks and smiling eyes", /^(size|shut|bend)/],
  ["Brows", /^brow/],
  ["Mood", /./],
];

const bothEyes = (field) => field.replace(/_(left|right)$/, "");
const isOneEye = (field) => bothEyes(field) !== field;
const isBothEyes = (field) => !(field in known.vocabulary.pose);
const eachEye = (field) => [`${field}_left`, `${field}_right`];

// With names such as `lid`, which stand for both eyes.
export const poseFields = () => [
  ...new Set(Object.keys(known.vocabulary.pose).flatMap((field) => [bothEyes(field), field])),
];
export const rangeOf = (field) =>
  known.vocabulary.pose[isBothEyes(field) ? eachEye(field)[0] : field];

export function labelOf(field) {
  const label = LABELS[bothEyes(field)] ?? titled(bothEyes(field));
  return isOneEye(field) ? `${label}, ${field.split("_").at(-1)}` : label;
}

export function readField(pose, field, usualOf) {
  const own = isBothEyes(field) ? eachEye(field)[0] : field;
  return pose[own] ?? pose[bothEyes(field)] ?? usualOf(field);
}

// A file may give one number for both eyes. It does again whenever the two agree.
function withField(pose, field, value, usualOf) {
  const pair = bothEyes(field);
  const fields = isBothEyes(pair) ? eachEye(pair) : [field];
  const values = fields.map((each) =>
    field === each || field === pair ? value : readField(pose, each, usualOf),
  );
  const changed = { ...pose };
  for (const each of [pair, ...fields]) delete changed[each];
  const agree = values.every((each) => each === values[0]);
  for (const [index, each] of (agree ? [pair] : fields).entries()) {
    if (values[index] !== usualOf(field)) changed[each] = values[index];
  }
  return changed;
}

// `onPose` gets the changed pose, and the name of the slider.
export function poseControls(onPose, usualOf = (field) => rangeOf(field).usual) {
  let pose = {};
  let wantsApart = false;
  const sliders = poseFields().map((field) => {
    const onValue = (value) => onPose(withField(pose, field, value, usualOf), field);
    return [field, slider(labelOf(field), { ...rangeOf(field), usual: usualOf(field) }, onValue)];
  });
  const groupOf = (field) => GROUPS.find(([, pattern]) => pattern.test(field))[0];
  const groups = GROUPS.map(([title], index) =>
    h(
      "details",
      { open: index < 4 },
      h("summary", title),
      sliders.filter(([field]) => groupOf(field) === title).map(([, each]) => each),
    ),
  );
  const apart = toggle("Set each eye by itself", false, (isOn) => {
    wantsApart = isOn;
    show(pose);
  });
  function show(shown) {
    pose = shown;
    const differs = (pair) =>
      new Set(eachEye(pair).map((field) => readField(pose, field, usualOf))).size > 1;
    for (const [field, each] of sliders) {
      const isApart = isBothEyes(bothEyes(field)) && (wantsApart || differs(bothEyes(field)));
      each.show(readField(pose, field, usualOf));
      // A slider stays under the finger, even if it has just made the two eyes agree.
      each.hidden = isApart !== isOneEye(field) && !each.contains(document.activeElement);
    }
  }
  return Object.assign(h("div.stack", h("div.groups.folded", groups), apart), { show });
}
