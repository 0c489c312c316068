// The robot itself, in view on every page: its face, state, caption, sound and troubles.
import { act } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { connect } from "../lib/socket.js";
import { known, listen, publish, watch } from "../lib/store.js";
import { button, choice, selectField } from "../parts/fields.js";
import { complain } from "../parts/toasts.js";
import { face } from "./face.js";
import { soundControls } from "./sound.js";

function status() {
  const [name, state] = [h("b"), h("output.state", { id: "state" }, "connecting")];
  const caption = h("p", { id: "caption", "aria-live": "polite" });
  const light = h("span.light", { hidden: true }, "Microphone open");
  const show = () => {
    const now = known.connected && known.state;
    const word = now ? now.state : known.state ? "reconnecting" : "connecting";
    if (state.value !== word) state.value = state.dataset.state = word;
    if (caption.textContent !== (now?.caption ?? "")) caption.textContent = now?.caption ?? "";
    name.textContent = known.settings?.live.name ?? "";
    light.hidden = !(now && known.brain?.microphone_open);
    document.body.classList.toggle("offline", !now);
  };
  for (const topic of ["connected", "state", "settings", "brain"]) watch(topic, show);
  return h("div.status", h("p.row", name, state, light), caption);
}

function troubles() {
  const list = h("ul.findings", { id: "problems", "aria-live": "polite" });
  let shown;
  watch("state", ({ faults, warnings }) => {
    if (shown === JSON.stringify([faults, warnings])) return;
    shown = JSON.stringify([faults, warnings]);
    const open = h("span.grow", h("b", "Open faults: "), faults.join(", "));
    fill(
      list,
      faults.length > 0 &&
        h(
          "li.note.fault.row",
          open,
          button("button", "Reset", () => act("reset")),
        ),
      warnings.map((warning) => h("li.note.warning", warning)),
    );
  });
  return list;
}

function modePicker() {
  const picker = selectField("Mode", [], "", (name) => act("mode", { name }));
  watch("library", ({ modes }) =>
    picker.offer(
      modes.map(({ name }) => name),
      known.state?.mode,
    ),
  );
  watch("state", ({ mode }) => picker.show(mode));
  return picker;
}

export function companion() {
  publish("view", localStorage.getItem("view") === "panel" ? "panel" : "color");
  const views = [
    ["color", "Colour"],
    ["panel", "128×64"],
  ];
  const view = choice("Show the face as", views, known.view, (chosen) => {
    localStorage.setItem("view", chosen);
    publish("view", chosen);
    connect();
  });
  listen("error", ({ detail }) => complain(detail));
  return [
    h("div.portrait", face(), status()),
    h(
      "div.asides",
      troubles(),
      h("div.card.stack.knobs", h("div.row.wide", modePicker(), view), soundControls()),
    ),
  ];
}
