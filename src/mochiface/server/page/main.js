// Starts the companion, and shows whichever page the address names.
import { companion } from "./companion/companion.js";
import { keepFocusInView, moveOnPhone } from "./companion/phone.js";
import { stopOnEscape } from "./companion/stop.js";
import { h, icon } from "./lib/dom.js";
import { connect } from "./lib/socket.js";
import { keepFetched, known, loaded, publish } from "./lib/store.js";
import { watchUnsaved } from "./lib/unsaved.js";
import { markField } from "./parts/marks.js";
import { complain } from "./parts/toasts.js";

const TITLES = {
  live: "Home",
  modes: "Modes",
  face: "Face",
  scenes: "Scenes",
  sounds: "Sounds",
  exports: "Export",
  settings: "Settings",
  inspect: "Inspect",
};
// These are for now and then, so they are linked from the foot of the page.
const AT_THE_FOOT = ["inspect"];
const main = document.getElementById("pages");
const tabs = new Map();
// A page is built once and then only hidden, so that moving about loses no edit.
const pages = new Map();

for (const [name, title] of Object.entries(TITLES)) {
  const mark = h("span.unsaved-mark", { hidden: true }, h("span.unseen", "has unsaved changes"));
  const isTab = !AT_THE_FOOT.includes(name);
  tabs.set(name, h("a", { href: `#${name}` }, isTab && icon(name), h("span", title), mark));
  document.getElementById(isTab ? "tabs" : "more").append(tabs.get(name));
  watchUnsaved(name, (isUnsaved) => {
    mark.hidden = !isUnsaved;
  });
}

async function build(name) {
  const [{ page }] = await Promise.all([import(`./${name}/page.js`), loaded]);
  return main.appendChild(h("div.page", { hidden: true, "data-name": name }, page()));
}

async function show(moveFocus) {
  // In #settings/brain, the page is "settings" and the section is "brain".
  const [asked, ...rest] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(TITLES, asked) ? asked : "live";
  const isSamePage = known.page === name;
  document.body.dataset.page = name;
  document.title = `${TITLES[name]} · mochiface`;
  for (const [other, tab] of tabs) tab.ariaCurrent = other === name ? "page" : null;
  if (!pages.has(name)) pages.set(name, build(name));
  const page = await pages.get(name);
  if (document.body.dataset.page !== name) return;
  for (const other of main.querySelectorAll(".page")) other.hidden = other !== page;
  publish("section", rest.join("/"));
  publish("page", name);
  if (moveFocus && !isSamePage) {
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
document
  .getElementById("more")
  .append(h("a", { href: "/manual/dashboard", target: "_blank" }, "Manual"));
const [tabBar, robot] = ["tabs", "companion"].map((id) => document.getElementById(id));
robot.append(...companion());
moveOnPhone(robot.querySelector(".knobs"), (knobs) => main.after(knobs));
moveOnPhone(tabBar, () => document.getElementById("more").after(tabBar));
keepFocusInView(robot, main, tabBar);
stopOnEscape();
keepFetched();
connect();
show(false);
