// Labelled controls. Each calls back with its value, and `show` sets it from outside.
import { fill, h, icon } from "../lib/dom.js";

let count = 0;

export function field(label, control, hint) {
  control.id ||= `field-${++count}`;
  const note = hint && h("small", { id: `${control.id}-hint` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  const element = h("div.field", h("label", { htmlFor: control.id }, label), control, note);
  const show = (value) => {
    if (control.value !== String(value ?? "")) control.value = value ?? "";
  };
  return Object.assign(element, { control, show });
}

export function textField(label, value, onValue, { hint, tag = "input", ...more } = {}) {
  const oninput = ({ target }) => onValue(target.value);
  return field(label, h(tag, { value: value ?? "", oninput, ...more }), hint);
}

// An option is a name, or [value, label]. A value that is no longer on offer is still shown.
export function selectField(label, options, value, onValue, hint) {
  const select = h("select", { onchange: () => onValue(select.value) });
  const offer = (offered, chosen = select.value) => {
    const pairs = offered.map((option) => (Array.isArray(option) ? option : [option, option]));
    if (chosen && !pairs.some(([each]) => each === chosen)) pairs.push([chosen, chosen]);
    fill(
      select,
      pairs.map(([each, text]) => h("option", { value: each }, text)),
    );
    select.value = chosen ?? "";
  };
  offer(options, value ?? "");
  return Object.assign(field(label, select, hint), { offer });
}

export function toggle(label, checked, onValue, more) {
  const onchange = () => onValue(control.checked);
  const control = h("input", { type: "checkbox", checked, onchange, ...more });
  const show = (value) => {
    control.checked = Boolean(value);
  };
  return Object.assign(h("label.toggle", control, h("span", label)), { show });
}

// A switch that goes back if it could not be done.
export function carefulToggle(label, change) {
  const element = toggle(label, false, (on) =>
    change(on).catch((error) => {
      element.show(!on);
      throw error;
    }),
  );
  return element;
}

export function slider(label, { min, max, usual, step }, onValue, format = String) {
  const reading = h("span.reading", { "aria-hidden": true });
  const show = (value = usual) => {
    control.value = value;
    reading.textContent = control.ariaValueText = format(Number(value.toFixed(2)));
    element.classList.toggle("moved", value !== usual);
  };
  const oninput = () => {
    show(control.valueAsNumber);
    return onValue(control.valueAsNumber);
  };
  step ??= max - min > 4 ? 1 : 0.01;
  const control = h("input", { type: "range", min, max, step, oninput });
  const element = field(label, control);
  element.className = "slider";
  element.append(reading);
  show();
  return Object.assign(element, { show });
}

// One of a few, side by side.
export function choice(label, options, value, onValue) {
  const name = `choice-${++count}`;
  const radio = (each) =>
    h("input", { type: "radio", name, value: each, onchange: () => onValue(each) });
  const labels = options.map(([each, text]) => h("label", radio(each), h("span", text)));
  const element = h("div.choice", { role: "radiogroup", "aria-label": label }, labels);
  const show = (chosen) => {
    for (const input of element.querySelectorAll("input")) {
      input.checked = input.value === String(chosen);
    }
  };
  show(value);
  return Object.assign(element, { show });
}

// A button that shows when its work is under way, and cannot be pressed twice meanwhile.
export function button(selector, label, work, more) {
  const onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await work();
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h(selector, { onclick, ...more }, label);
  return element;
}

export const iconButton = (name, label, work, more) =>
  button("button.round.quiet", icon(name), work, { "aria-label": label, title: label, ...more });

export const backButton = (label, work) =>
  button("button.quiet.back", [icon("left"), h("span", label)], work, { "aria-label": label });

export const heading = (title, text, ...tools) =>
  h("header.heading", h("div", h("h1", title), h("p", text)), h("div.row", tools));

export const card = (title, ...children) =>
  h("section.card.stack", { "aria-label": title }, h("h2", title), children);
