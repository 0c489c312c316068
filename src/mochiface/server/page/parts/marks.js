// Marks the field that a problem is about. A field says which it is with `named`.
import { h } from "../lib/dom.js";
import { inWords } from "../lib/problems.js";

const CONTROLS = "input, select, textarea";
const marks = new Map();
let count = 0;

// `name` is the robot's, such as "llm.url" or "reactions.touched[0].seconds".
export function named(name, element) {
  element.dataset.field = name;
  return element;
}

// The field itself, or else the nearest group that holds it, such as "reactions.touched[0]".
export function findField(root, name) {
  const holds = ({ dataset: { field } }) =>
    name === field || name?.startsWith(`${field}.`) || name?.startsWith(`${field}[`);
  return [...root.querySelectorAll("[data-field]")]
    .filter((element) => holds(element) && !element.closest("[hidden]"))
    .sort((one, other) => other.dataset.field.length - one.dataset.field.length)[0];
}

export function labelOf(element) {
  const label = element.querySelector("label, legend, summary, h2, h3");
  return element.dataset.label ?? element.ariaLabel ?? label?.textContent ?? "";
}

export function clearMarks(root) {
  for (const [element, clear] of marks) if (root.contains(element) || !element.isConnected) clear();
}

// Gives the element that was marked, if `root` has one. The mark goes when the field is edited.
export function markField(root, problem, { focus = true } = {}) {
  const element = findField(root, problem?.field);
  if (!element) return null;
  marks.get(element)?.();
  const note = h("small.field-problem", { id: `problem-${++count}` }, inWords(problem));
  const isControl = element.matches(CONTROLS);
  const controls = isControl ? [element] : [...element.querySelectorAll(CONTROLS)];
  const control = controls.length === 1 ? controls[0] : null;
  const clear = () => {
    note.remove();
    marks.delete(element);
    element.removeEventListener("input", clear);
    for (const name of ["aria-invalid", "aria-errormessage"]) control?.removeAttribute(name);
  };
  marks.set(element, clear);
  element.addEventListener("input", clear);
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-errormessage", note.id);
  if (focus) note.role = "alert";
  if (isControl) element.after(note);
  else element.append(note);
  if (focus) {
    for (let at = element; at; at = at.parentElement) if (at.matches("details")) at.open = true;
    controls[0]?.focus();
  }
  return element;
}
