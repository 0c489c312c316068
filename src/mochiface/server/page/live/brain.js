// The question about downloading models, their progress, and the robot's own microphone.
import { call, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { watch } from "../lib/store.js";
import { titled } from "../lib/words.js";
import { button, card, toggle } from "../parts/fields.js";

const SETTLED = ["ready", "off", "consent", "unavailable"];
const TITLES = {
  llm: "language model",
  voice: "voice",
  hearing: "hearing",
  understanding: "understanding",
};
const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

// An install without the voice extra is a choice, so it gets one calm note and no warning.
function absences(faculties) {
  const absent = faculties.filter(
    ({ kind, state }) => state === "unavailable" && kind !== "understanding",
  );
  if (!absent.length) return null;
  return h(
    "li",
    `It has no ${either.format(absent.map(({ kind }) => TITLES[kind]))} yet. `,
    "Install the voice extra, or give it a server in ",
    h("a", { href: "#settings" }, "Settings"),
    ".",
  );
}

function progressOf({ kind, name, state, problem, done_bytes, total_bytes }) {
  const bar = h("progress", { "aria-label": TITLES[kind] });
  if (state === "downloading" && total_bytes)
    Object.assign(bar, { max: total_bytes, value: done_bytes });
  const isStuck = state === "failed";
  return h(
    isStuck ? "li.note.warning" : "li",
    h("b", { title: name }, titled(TITLES[kind])),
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
    consent.hidden = !brain.consent;
    question.textContent = brain.consent?.question ?? "";
    fill(models, absences(brain.faculties), unsettled.map(progressOf));
    element.hidden = !brain.consent && !models.children.length;
    // Trying again says yes to whatever is being asked, so it waits until nothing is.
    retry.hidden = Boolean(brain.consent) || !unsettled.some(({ state }) => state === "failed");
  });
  return element;
}

export const isDeaf = ({ faculties }) =>
  faculties.some(({ kind, state }) => kind === "hearing" && ["unavailable", "off"].includes(state));

export const howToWake = ({ wakes_to }) =>
  wakes_to.length
    ? `Say ${either.format(wakes_to.map((phrase) => `“${phrase}”`))}.`
    : "It has no wake word, so it listens only when a button is pressed.";

export function ears() {
  const [light, hint] = [h("output.light", { id: "microphone" }), h("small")];
  const listening = toggle("Listen for the wake word", false, (on) =>
    call("PUT", "brain/listening", { on }),
  );
  const element = Object.assign(card("Its own microphone", listening, hint, light), {
    hidden: true,
  });
  watch("brain", (brain) => {
    element.hidden = isDeaf(brain) && !brain.listening;
    listening.show(brain.listening);
    light.value = brain.microphone_open ? "Microphone open" : "Microphone closed";
    light.classList.toggle("off", !brain.microphone_open);
    hint.textContent = howToWake(brain);
  });
  return element;
}
