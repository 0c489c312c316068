// Brief news, over the face, where it covers no control. A complaint stays while it may be true.
import { h, icon } from "../lib/dom.js";
import { listen } from "../lib/store.js";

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

// It was about the last thing tried, so it goes when the robot is back or something else is tried.
const withdraw = () => shelf.querySelector(".bad")?.remove();
for (const topic of ["opened", "page"]) listen(topic, withdraw);
addEventListener("click", ({ target }) => target.closest("button") && withdraw(), true);
