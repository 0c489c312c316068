// The question about downloading models, their progress, and the robot's own microphone.
import { call, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { watch } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { button, card, toggle } from "../parts/fields.js";

const SETTLED = ["ready", "off", "consent"];

function progressOf({ name, state, problem, done_bytes, total_bytes }) {
  const bar = h("progress", { "aria-label": name });
  if (state === "downloading" && total_bytes)
    Object.assign(bar, { max: total_bytes, value: done_bytes });
  const isStuck = state === "failed" || state === "unavailable";
  return h(
    isStuck ? "li.note.warning" : "li",
    h("b", name),
    `: ${problem || state}`,
    !isStuck && bar,
  );
}

export function modelNews() {
  const agree = () => post("brain/consent");
  const question = h("p");
  const consent = h(
    "div.stack",
    { id: "consent" },
    question,
    h("div", button("button.primary", "Yes, download", agree)),
  );
  const [models, retry] = [
    h("ul.findings", { id: "models" }),
    button("button", "Try again", agree),
  ];
  const element = Object.assign(card("Its brain", consent, models, retry), { hidden: true });
  watch("brain", (brain) => {
    const unsettled = brain.faculties.filter(({ state }) => !SETTLED.includes(state));
    element.hidden = !brain.consent && !unsettled.length;
    consent.hidden = !brain.consent;
    question.textContent = brain.consent?.question ?? "";
    fill(models, unsettled.map(progressOf));
    // Trying again says yes to whatever is being asked, so it waits until nothing is.
    retry.hidden = Boolean(brain.consent) || !unsettled.some(({ state }) => state === "failed");
  });
  return element;
}

export function ears() {
  const [light, hint] = [h("output.light", { id: "microphone" }), h("small")];
  const listening = toggle("Listen for the wake word", false, (on) =>
    call("PUT", "brain/listening", { on }),
  );
  const element = Object.assign(card("Its own microphone", listening, hint, light), {
    hidden: true,
  });
  watch("brain", (brain) => {
    element.hidden = false;
    listening.show(brain.listening);
    light.value = brain.microphone_open ? "Microphone open" : "Microphone closed";
    light.classList.toggle("off", !brain.microphone_open);
    hint.textContent = `The wake word is “${spaced(brain.wake_word)}”.`;
  });
  return element;
}
