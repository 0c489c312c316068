// Ties controls to the fields of a file that is being edited.
// A control is touched only when its field changes elsewhere, so nothing half typed is lost.
import { equal, isObject } from "../lib/merge.js";
import { selectField, slider, textField, toggle } from "../parts/fields.js";
import { named } from "../parts/marks.js";

export const asList = (value) => (value == null ? [] : [value].flat());
export const oneOrList = (list) => (list.length === 1 ? list[0] : list);

const isEmpty = (value) => [undefined, null, ""].includes(value) || equal(value, []);

// A copy with a value put in. An empty one is left out, and so is the object that it empties.
export function withValue(object, [key, ...deeper], value) {
  const inner = deeper.length ? withValue(object?.[key], deeper, value) : value;
  const isGone = isEmpty(inner) || (deeper.length && equal(inner, {}));
  const copy = { ...(isObject(object) && object), [key]: inner };
  if (isGone) delete copy[key];
  return copy;
}

// Has `element` call `show` now, and again whenever `catchUp` finds that `read` gives other news.
export function following(element, read, show) {
  let shown = read();
  show(shown);
  element.dataset.follows = "";
  element.catchUp = () => {
    const now = read();
    if (equal(now, shown)) return;
    shown = now;
    show(now);
  };
  return element;
}

export function catchUp(root) {
  for (const element of root.querySelectorAll("[data-follows]")) {
    if (root.contains(element)) element.catchUp();
  }
}

// `read` gives an object, and `write` takes a changed copy and then calls `catchUp`.
// `name` is the object's place in the file.
// A path is a field's name, or a list of names that leads down to it.
export class Form {
  constructor(read, write, name = "") {
    Object.assign(this, { read, write, name });
  }

  get(path) {
    return asList(path).reduce((value, key) => value?.[key], this.read());
  }

  set(path, value) {
    this.write(withValue(this.read(), asList(path), value));
  }

  named(path, element) {
    return named([this.name, ...asList(path)].filter(Boolean).join("."), element);
  }

  // `make` is given what to call with a new value, and gives a control that has `show`.
  bind(path, make, shown = (value) => value) {
    let isWriting = false;
    const element = make((value) => {
      isWriting = true;
      this.set(path, value);
      isWriting = false;
    });
    const show = (value) => isWriting || element.show(shown(value));
    return following(this.named(path, element), () => this.get(path), show);
  }

  text(path, label, more) {
    return this.bind(path, (set) => textField(label, "", set, more));
  }

  number(path, label, more) {
    const kind = { type: "number", min: 0, step: "any", inputMode: "decimal", ...more };
    return this.bind(path, (set) => textField(label, "", (text) => set(text && +text), kind));
  }

  // A sentence on each line.
  lines(path, label, more) {
    const split = (text) => text.split("\n").flatMap((line) => line.trim() || []);
    const make = (set) =>
      textField(label, "", (text) => set(split(text)), { tag: "textarea", rows: 1, ...more });
    return this.bind(path, make, (value) => asList(value).join("\n"));
  }

  toggle(path, label) {
    return this.bind(path, (set) => toggle(label, false, (isOn) => set(isOn || null)));
  }

  slider(path, label, range) {
    const make = (set) =>
      slider(label, range, (value) => set(value === range.usual ? null : value));
    return this.bind(path, make, (value) => value ?? range.usual);
  }

  // `options` is asked again whenever they may have changed. `parse` makes a value of a choice.
  select(path, label, options, { hint, parse = String, onValue } = {}) {
    const choose = onValue ?? ((text) => this.set(path, text && parse(text)));
    const element = selectField(label, [], "", choose, hint);
    const read = () => [options(), asList(this.get(path)).join(", ")];
    return following(this.named(path, element), read, (both) => element.offer(...both));
  }
}
