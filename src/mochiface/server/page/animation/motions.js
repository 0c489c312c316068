// Motions: waves that move one field of a pose or of a mark.
import { h, icon } from "../lib/dom.js";
import { selectField, slider, toggle } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { listEditor } from "./list.js";
import { numberField } from "./number.js";
import { labelOf, poseFields, rangeOf } from "./pose.js";

const USUAL = { wave: "sine", delay_ms: 0, cycles: 0, damped: false };
const WAVES = [
  ["sine", "To and fro"],
  ["bounce", "Bouncing"],
  ["pulse", "Pulsing"],
  ["ramp", "One way"],
];
const MARK_FIELDS = {
  x: { label: "Across", reach: 48 },
  y: { label: "Down", reach: 32 },
  size: { label: "Size", reach: 2 },
  angle: { label: "Angle", reach: 360 },
};

// What can move, and the motions to start from. Periods that divide 4,000 make the shortest loops.
export const ofPose = () => ({
  noun: "Motion",
  fields: Object.fromEntries(
    poseFields().map((field) => {
      const { min, max } = rangeOf(field);
      return [field, { label: labelOf(field), reach: Math.min(max - min, 32) }];
    }),
  ),
  starters: {
    Bob: { field: "y", amount: 3, period_ms: 1000 },
    Sway: { field: "tilt", amount: 3, period_ms: 2000 },
    Wobble: { field: "squash", amount: 0.4, period_ms: 300, cycles: 3, damped: true },
    Shiver: { field: "x", amount: 1, period_ms: 160 },
  },
});
export const ofMark = () => ({
  noun: "Movement",
  fields: MARK_FIELDS,
  starters: {
    Beat: { field: "size", amount: 0.25, period_ms: 500, wave: "pulse" },
    Float: { field: "y", amount: 3, period_ms: 2000 },
    Rock: { field: "angle", amount: 20, period_ms: 1000 },
    Spin: { field: "angle", amount: 360, period_ms: 2000, wave: "ramp" },
  },
});

function motionControls(fields, change) {
  const set = (name) => (value) => change({ [name]: value }, name);
  const offered = Object.entries(fields).map(([field, { label }]) => [field, label]);
  const controls = {
    // An amount that suited the last field could be out of this one's range.
    field: selectField("What moves", offered, "x", (field) =>
      change({ field, amount: fields[field].reach / 8 }),
    ),
    wave: selectField("How", WAVES, "sine", set("wave")),
    period_ms: numberField("Each takes (ms)", set("period_ms")),
    cycles: numberField("Times", set("cycles"), { whenEmpty: 0, placeholder: "For ever" }),
    delay_ms: numberField("Waits (ms)", set("delay_ms"), { whenEmpty: 0, placeholder: "0" }),
    amount: slider("Amount", { min: -1, max: 1, usual: 0 }, set("amount")),
    damped: toggle("Dies away", false, set("damped")),
  };
  function show(motion, path) {
    const reach = Math.max(fields[motion.field].reach, Math.abs(motion.amount));
    Object.assign(controls.amount.control, {
      min: -reach,
      max: reach,
      step: reach > 4 ? 0.5 : 0.01,
    });
    for (const [name, control] of Object.entries(controls)) {
      named(`${path}.${name}`, control).show(motion[name]);
    }
  }
  const { amount, damped, ...boxes } = controls;
  const element = h(
    "div.stack",
    h("div.fields.narrow", Object.values(boxes)),
    h("div.groups", amount, damped),
  );
  return Object.assign(element, { show });
}

// `onMotions` gets the list, and the name of the run. `onAdded` hears of each new motion.
export function motionList({ noun, fields, starters }, onMotions, onAdded) {
  const makeBody = (change) => motionControls(fields, change);
  const list = listEditor({ noun, usual: USUAL, makeBody, onList: onMotions });
  const starter = ([name, motion]) => {
    const onclick = () => {
      list.add(motion);
      onAdded();
    };
    return h("button.chip", { onclick, "aria-label": `Add ${name}` }, icon("plus"), name);
  };
  const element = h("div.stack", list, h("div.row.chips", Object.entries(starters).map(starter)));
  return Object.assign(element, { show: list.show });
}
