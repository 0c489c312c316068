// Builds elements. A string only ever becomes a text node, so nobody's words can become markup.
const SVG = "http://www.w3.org/2000/svg";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// h("button.quiet", {onclick}, "Text"). The properties may be left out.
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const { value, ...properties } = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  for (const [name, given] of Object.entries(properties)) {
    if (given === undefined) continue;
    if (name === "role" || name.includes("-")) element.setAttribute(name, given);
    else element[name] = given;
  }
  element.append(...present(rest));
  // A slider needs its range first, and a list its options.
  if (value !== undefined) element.value = value;
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `/icons.svg#${name}` }));

const CONTROLS = "button, input, select, textarea, a, summary";

// Replaces the children. The keyboard's place passes to the control that now stands there.
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const place = [...parent.querySelectorAll(CONTROLS)].indexOf(focused);
  parent.replaceChildren(...present(children));
  if (place < 0 || document.activeElement === focused) return;
  const controls = parent.querySelectorAll(CONTROLS);
  controls[Math.min(place, controls.length - 1)]?.focus({ preventScroll: true });
}

const waiting = new WeakMap();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(target);
    waiting.get(target)();
  }
});

export function whenSeen(element, call) {
  waiting.set(element, call);
  observer.observe(element);
  return element;
}

export const calm = matchMedia("(prefers-reduced-motion: reduce)");
