// A box for a whole number. Whatever is typed is passed on, so the checker can object to it.
import { textField } from "../parts/fields.js";

// An empty box gives `whenEmpty`.
export function numberField(label, onValue, { whenEmpty = "", ...more } = {}) {
  const read = (text) => (text === "" ? whenEmpty : Number(text));
  const limits = { type: "number", min: 0, ...more };
  const element = textField(label, "", (text) => onValue(read(text)), limits);
  const { control, show } = element;
  element.show = (value) => {
    if (read(control.value) !== value) show(value === whenEmpty ? "" : value);
  };
  return element;
}
