// The robot itself, in view on every page: its face, state, caption, sound and troubles.
import { act } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { inWords } from "../lib/problems.js";
import { connect } from "../lib/socket.js";
import { known, listen, publish, watch } from "../lib/store.js";
import { cameraLight } from "../parts/camera.js";
import { choice, selectField } from "../parts/fields.js";
import { complain } from "../parts/toasts.js";
import { face } from "./face.js";
import { soundControls } from "./sound.js";
import { stopButton } from "./stop.js";
import { troubles } from "./troubles.js";

function status() {
  const [name, state] = [h("b"), h("output.state", { id: "state" }, "connecting")];
  const caption = h("p", { id: "caption", "aria-live": "polite" });
  const light = h("span.light", { hidden: true }, "Microphone open");
  const show = () => {
    const now = known.connected && known.state;
    const word = now ? now.state : known.state ? "reconnecting" : "connecting";
    if (state.value !== word) state.value = state.dataset.state = word;
    // A sad robot's caption is the reason that it failed. Any other is somebody's own words.
    const problem = word === "sad" && now.problems.find(({ detail }) => detail === now.caption);
    const words = problem ? inWords(problem) : (now?.caption ?? "");
    if (caption.textContent !== words) caption.textContent = words;
    name.title = name.textContent = known.settings?.live.name ?? "";
    light.hidden = !(now && known.brain?.microphone_open);
    document.body.classList.toggle("offline", !now);
  };
  for (const topic of ["connected", "state", "settings", "brain"]) watch(topic, show);
  return h("div.status", h("p.row", name, state, light, cameraLight(), stopButton()), caption);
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
    troubles(),
    h(
      "section.card.stack.knobs",
      { "aria-label": "Mode and sound" },
      h("div.row.wide", modePicker(), view),
      soundControls(),
    ),
  ];
}
