// Brief news at the foot of the window. A complaint stays until it is dismissed or replaced.
import { h, icon } from "../lib/dom.js";

const shelf = document.getElementById("toasts");

function show(element) {
  const close = { "aria-label": "Dismiss", onclick: () => element.remove() };
  element.append(h("button.round.quiet", close, icon("close")));
  shelf.replaceChildren(element);
  return element;
}

export function toast(text, undo) {
  const onclick = () => {
    element.remove();
    return undo();
  };
  const element = show(h("div.toast", h("span", text), undo && h("button", { onclick }, "Undo")));
  setTimeout(() => element.matches(":focus-within") || element.remove(), undo ? 12000 : 4000);
}

export const complain = (text) => show(h("div.toast.bad", { role: "alert" }, h("span", text)));
