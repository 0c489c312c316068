// A row of colours to pick from, with a box for any other.
import { h } from "../lib/dom.js";

// `swatches` are colours by name. `onColor` gets null for the `usual` button, if there is one.
export function colorPicker(label, { swatches, usual }, onColor) {
  const oninput = () => onColor(input.value);
  const input = h("input", { type: "color", "aria-label": label, title: "Any colour", oninput });
  const buttons = Object.entries(swatches).map(([name, value]) => {
    const properties = { "aria-label": name, title: name, value, onclick: () => onColor(value) };
    const swatch = h("button.swatch", properties);
    swatch.style.background = value;
    return swatch;
  });
  if (usual) buttons.unshift(h("button.chip", { value: "", onclick: () => onColor(null) }, usual));
  const show = (color, otherwise = Object.values(swatches)[0]) => {
    // The box takes only six digits.
    input.value = (color || otherwise).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
    for (const each of buttons) each.ariaPressed = each.value === (color ?? "");
  };
  const element = h("fieldset", h("legend", label), h("div.row.chips", buttons, input));
  return Object.assign(element, { show });
}
