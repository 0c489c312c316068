// The controls for the pupil and for the highlight, each of which an eye may be without.
import { h } from "../lib/dom.js";
import { withoutUsual } from "../parts/editor.js";
import { choice, slider, toggle } from "../parts/fields.js";
import { colorPicker } from "./colors.js";

const SHAPES = [
  ["", "None"],
  ["round", "Round"],
  ["slit", "Slit"],
];
const DARK = { Navy: "#10204a", Cocoa: "#4a2c1a", Plum: "#4b1d52" };
const RINGS = { Blue: "#3d8bff", Green: "#2fbf71", Gold: "#f0a92b" };
const LIGHT = { Snow: "#ffffff", Cream: "#fff3c4", Blush: "#ffd6e6" };
export const PARTS = {
  pupil: {
    title: "Pupil",
    size: { min: 0.05, max: 0.9, usual: 0.5 },
    colors: {
      color: ["Pupil colour", { swatches: DARK, usual: "Dark" }],
      ring_color: ["Ring around it", { swatches: RINGS, usual: "No ring" }],
    },
  },
  highlight: {
    title: "Highlight",
    size: { min: 0.05, max: 0.6, usual: 0.22 },
    usualColor: LIGHT.Snow,
    colors: { color: ["Highlight colour", { swatches: LIGHT }] },
  },
};

// `onPart` gets the part as a mode's file has it, or undefined for none.
export function partControls({ title, size, colors, usualColor = null }, onPart) {
  const usual = { size: size.usual, shape: "round", color_only: false };
  Object.assign(usual, { color: usualColor, ring_color: null });
  let part;
  const set = (name) => (value) => onPart(withoutUsual({ ...part, [name]: value }, usual));
  const shape = choice(title, SHAPES, "", (name) => (name ? set("shape")(name) : onPart()));
  const controls = {
    size: slider(`${title} size`, size, set("size")),
    ...Object.fromEntries(
      Object.entries(colors).map(([name, offer]) => [name, colorPicker(...offer, set(name))]),
    ),
    color_only: toggle("On colour screens only", false, set("color_only")),
  };
  const more = h("div.stack", Object.values(controls));
  function show(shown) {
    part = shown;
    const values = { ...usual, ...part };
    shape.show(part ? values.shape : "");
    more.hidden = !part;
    for (const [name, control] of Object.entries(controls)) control.show(values[name]);
  }
  return Object.assign(h("fieldset.eye-part", h("legend", title), shape, more), { show });
}
