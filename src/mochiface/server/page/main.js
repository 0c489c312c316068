// Starts the companion, and shows whichever page the address names.
import { companion } from "./companion/companion.js";
import { h, icon } from "./lib/dom.js";
import { connect } from "./lib/socket.js";
import { keepFetched, loaded, publish } from "./lib/store.js";
import { watchUnsaved } from "./lib/unsaved.js";
import { markField } from "./parts/marks.js";
import { complain } from "./parts/toasts.js";

const TITLES = {
  live: "Live",
  modes: "Modes",
  face: "Face",
  scenes: "Scenes",
  sounds: "Sounds",
  exports: "Export",
  settings: "Settings",
};
const main = document.getElementById("pages");
const tabs = new Map();
// A page is built once and then only hidden, so that moving about loses no edit.
const pages = new Map();

for (const [name, title] of Object.entries(TITLES)) {
  const mark = h("span.unsaved-mark", { hidden: true }, h("span.unseen", "has unsaved changes"));
  tabs.set(name, h("a", { href: `#${name}` }, icon(name), h("span", title), mark));
  watchUnsaved(name, (isUnsaved) => {
    mark.hidden = !isUnsaved;
  });
}

async function build(name) {
  const [{ page }] = await Promise.all([import(`./${name}/page.js`), loaded]);
  return main.appendChild(h("div.page", { hidden: true }, page()));
}

async function show(moveFocus) {
  const name = Object.hasOwn(TITLES, location.hash.slice(1)) ? location.hash.slice(1) : "live";
  document.body.dataset.page = name;
  document.title = `${TITLES[name]} · mochiface`;
  for (const [other, tab] of tabs) tab.ariaCurrent = other === name ? "page" : null;
  if (!pages.has(name)) pages.set(name, build(name));
  const page = await pages.get(name);
  if (document.body.dataset.page !== name) return;
  for (const other of main.querySelectorAll(".page")) other.hidden = other !== page;
  publish("page", name);
  if (moveFocus) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

// Whatever a click could not do ends up here, and is shown at its field if it has one.
addEventListener("unhandledrejection", (event) => {
  if (event.reason?.isRefusal) event.preventDefault();
  if (markField(document.querySelector("dialog[open]") ?? main, event.reason?.problem)) return;
  complain(event.reason?.message ?? "Something went wrong.");
});
// A file that misses its drop zone must not take the place of the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(
    type,
    (drag) => drag.dataTransfer?.types.includes("Files") && drag.preventDefault(),
  );
}
addEventListener("hashchange", () => show(true));
document.getElementById("skip").onclick = () => main.focus();
document.getElementById("tabs").append(...tabs.values());
document.getElementById("companion").append(...companion());
keepFetched();
connect();
show(false);
