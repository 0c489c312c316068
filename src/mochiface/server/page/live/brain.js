// The choice of brain, the question about downloading models, and their progress.
import { call, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { inWords, MODEL_TITLES } from "../lib/problems.js";
import { known, same, tell, watch } from "../lib/store.js";
import { downloadSize, either, titled } from "../lib/words.js";
import { button, card } from "../parts/fields.js";
import { serverChoice } from "../settings/servers.js";

const SETTLED = ["ready", "off", "consent", "unavailable"];
const STAGES = { waiting: "Connecting", converting: "Unpacking", loading: "Starting" };
const PUT_OFF = "downloadPutOff";

export const isDeaf = ({ faculties }) =>
  faculties.some(({ kind, state }) => kind === "hearing" && ["unavailable", "off"].includes(state));

// An install without the voice extra is a choice, so it gets one calm note and no warning.
export function absences({ faculties }) {
  const absent = faculties.filter(
    ({ kind, state }) => state === "unavailable" && kind !== "understanding",
  );
  if (!absent.length) return null;
  return h(
    "li",
    `It has no ${either(absent.map(({ kind }) => MODEL_TITLES[kind]))} yet. `,
    "Install the voice extra, or give it a server in ",
    h("a", { href: "#settings/brain" }, "Settings"),
    ".",
  );
}

function progressOf({ kind, name, state, problem, done_bytes, total_bytes }) {
  const title = h("b", { title: name }, titled(MODEL_TITLES[kind]));
  if (state === "failed") {
    const described = known.state.problems.find(({ detail }) => detail === problem);
    return h("li.note.warning", title, `: ${described ? inWords(described) : problem}`);
  }
  const bar = h("progress", { "aria-label": MODEL_TITLES[kind] });
  let stage = STAGES[state] ?? titled(state);
  if (state === "downloading" && total_bytes) {
    Object.assign(bar, { max: total_bytes, value: done_bytes });
    stage = `${downloadSize(done_bytes)} of ${downloadSize(total_bytes)}`;
  }
  return h("li", h("div.row.wide", title, h("small", problem || stage)), bar);
}

// The question stays out of the way, in this browser, until it is asked for or changes.
export function putOffDownload(isPutOff = true) {
  if (isPutOff) localStorage.setItem(PUT_OFF, known.brain.consent?.question);
  else localStorage.removeItem(PUT_OFF);
  tell("putOff");
}

let groups = 0;

function brainChoices(choices, onChoice) {
  const name = `brain-${++groups}`;
  const usual = choices.some((each) => each.name === "quick" && each.fits) ? "quick" : "skills";
  const option = (each) =>
    h(
      "label.brain-choice",
      h("input", {
        type: "radio",
        name,
        checked: each.name === usual,
        disabled: !each.fits,
        onchange: () => onChoice(each),
      }),
      h("span", h("b", each.title), h("small", each.text.slice(each.title.length + 2))),
    );
  onChoice(choices.find((each) => each.name === usual));
  return h("div.brain-choices", { role: "radiogroup", "aria-label": "Brain" }, choices.map(option));
}

// The question itself. Its `yes` is the button that agrees to what is chosen.
export function consentForm(afterwards = () => {}) {
  const [element, server] = [h("div.stack"), serverChoice()];
  let [shown, chosen] = [];
  async function agree() {
    const details = chosen?.name === "server" ? server.values() : {};
    await post("brain/consent", chosen ? { choice: chosen.name, ...details } : {});
    putOffDownload(false);
    afterwards();
  }
  const yes = button("button.primary", "Yes, download", agree);
  function choose(choice) {
    chosen = choice;
    server.hidden = choice?.name !== "server";
    const bytes = choice?.bytes ?? known.brain.consent.bytes;
    yes.textContent = bytes ? `Yes, download ${downloadSize(bytes)}` : "Yes, download";
  }
  watch("brain", ({ consent }) => {
    // The figures for memory drift, and must not undo a choice that is being made.
    const asked = consent && [consent.question, consent.choices.map(({ fits }) => fits)];
    if (!consent || same(asked, shown)) return;
    shown = asked;
    choose(null);
    const source = "The models come from huggingface.co, and then run on the robot itself.";
    if (!consent.choices.length) fill(element, h("p", consent.question));
    else fill(element, brainChoices(consent.choices, choose), server, h("small", source));
  });
  return Object.assign(element, { yes });
}

export function downloads() {
  const form = consentForm();
  const putOff = (isPutOff) => () => putOffDownload(isPutOff);
  const notNow = h("button.quiet", { onclick: putOff(true) }, "Not now");
  const consent = h("div.stack", { id: "consent" }, form, h("div.row.end", notNow, form.yes));
  const reminder = h(
    "div.row.wide",
    h("small.grow", "Some of it is still to be downloaded."),
    h("button.chip", { onclick: putOff(false) }, "See the download"),
  );
  const models = h("ul.findings", { id: "models" });
  const retry = button("button", "Try again", () => post("brain/consent"));
  const stop = button("button", "Stop the download", () => call("DELETE", "brain/consent"));
  const element = card("Its brain", consent, reminder, models, h("div.row.end", retry, stop));
  element.classList.add("downloads");
  function show() {
    const { brain, isWelcoming } = known;
    element.hidden = true;
    if (!brain || isWelcoming) return;
    const unsettled = brain.faculties.filter(({ state }) => !SETTLED.includes(state));
    const has = (...states) => unsettled.some(({ state }) => states.includes(state));
    const isPutOff = localStorage.getItem(PUT_OFF) === brain.consent?.question;
    consent.hidden = !brain.consent || isPutOff;
    reminder.hidden = !isPutOff;
    fill(models, absences(brain), unsettled.map(progressOf));
    // Trying again says yes to whatever is being asked, so it waits until nothing is.
    retry.hidden = Boolean(brain.consent) || !has("failed");
    stop.hidden = !has("downloading", "waiting");
    stop.parentElement.hidden = retry.hidden && stop.hidden;
    element.hidden = !brain.consent && !models.children.length;
  }
  show();
  for (const topic of ["brain", "isWelcoming", "putOff"]) watch(topic, show);
  return element;
}
