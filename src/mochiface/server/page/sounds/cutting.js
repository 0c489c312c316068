// Shows where a recording will be cut, lets each piece be heard or left out, and saves the rest.
import { post, refusal } from "../lib/api.js";
import { fill, h, svg } from "../lib/dom.js";
import { newestOnly } from "../lib/pacing.js";
import { known } from "../lib/store.js";
import { asName, clock, counted, seconds } from "../lib/words.js";
import { button, choice, slider, textField, toggle } from "../parts/fields.js";
import { toast } from "../parts/toasts.js";
import { playButton, waveform } from "./waveform.js";

const PAUSES = { min: 50, max: 2000, usual: 300, step: 50 };
const WAYS = [
  ["cut", "Cut into takes"],
  ["whole", "Keep it whole"],
];
let count = 0;

function nameField(label, value, suggestions, hint) {
  const list = h(
    "datalist",
    { id: `names-${++count}` },
    [...new Set(suggestions)].map((each) => h("option", { value: each })),
  );
  const element = textField(label, value, () => {}, {
    hint,
    autocapitalize: "off",
    autocomplete: "off",
  });
  element.control.setAttribute("list", list.id);
  element.append(list);
  return element;
}

// `onDone` is given the set that was saved into, or nothing if the recording was discarded.
export async function cutting(title, withUpload, suggested, onDone) {
  const ask = (path, body) => withUpload((upload) => post(path, { upload, ...body }));
  let survey = await ask("sounds/cuts", { pause_ms: PAUSES.usual });
  let isWhole = survey.cuts.length < 2 && survey.fits_whole;
  const leftOut = new Set();
  const kept = () => survey.cuts.filter((cut) => !leftOut.has(cut));
  const span = (cut) => [cut.start_ms, cut.end_ms];

  function showMarks() {
    const mark = ({ start_ms, end_ms }) =>
      svg("rect", {
        x: start_ms / survey.duration_ms,
        width: (end_ms - start_ms) / survey.duration_ms,
        height: 1,
      });
    fill(marks, (isWhole ? [{ start_ms: 0, end_ms: survey.duration_ms }] : kept()).map(mark));
    save.textContent = `Save ${counted(isWhole ? 1 : kept().length, "take")}`;
    save.disabled = !isWhole && !kept().length;
  }
  function piece(cut, index) {
    const keep = toggle(
      `${clock(cut.start_ms)}, ${seconds(cut.end_ms - cut.start_ms)}`,
      !leftOut.has(cut),
      (on) => {
        leftOut[on ? "delete" : "add"](cut);
        showMarks();
      },
    );
    keep.control.ariaLabel = `Keep cut ${index + 1}, at ${keep.textContent}`;
    return h(
      "li.row",
      playButton(`Play cut ${index + 1}`, () => ask("sounds/audition", { cut: span(cut) })),
      keep,
    );
  }
  function show() {
    const whole = h(
      "li.row",
      playButton("Play all of it", () => ask("sounds/audition")),
      "Trimmed and evened",
    );
    fill(pieces, isWhole ? whole : survey.cuts.map(piece));
    found.textContent = `${counted(survey.cuts.length, "sound")} found in ${clock(survey.duration_ms)}`;
    gap.hidden = isWhole;
    showMarks();
  }
  const recut = newestOnly(async () => {
    found.textContent = "Listening again…";
    survey = await ask("sounds/cuts", { pause_ms: gap.control.valueAsNumber }).finally(show);
    show();
  });
  async function keepTakes() {
    const parts = [set, name].map(({ control }) => asName(control.value));
    if (!parts.every(Boolean)) {
      (parts[0] ? name : set).control.focus();
      throw refusal("Give it a set and a name, with some letters or digits.");
    }
    const saved = await ask("sounds", {
      name: parts.join("/"),
      cuts: isWhole ? null : kept().map(span),
    });
    toast(`Saved ${counted(saved.takes, "take")} of ${saved.name}.`);
    await onDone(parts[0]);
  }

  const [wave, marks, pieces, found] = [
    waveform(),
    svg("g", {}),
    h("ul.cuts"),
    h("small", { role: "status" }),
  ];
  wave.classList.add("long");
  wave.prepend(marks);
  wave.show(survey.peaks);
  const gap = slider(
    "Shortest pause",
    PAUSES,
    () => {},
    (ms) => `${ms} ms`,
  );
  gap.control.onchange = () => recut();
  const way = choice("How to save it", WAYS, isWhole ? "whole" : "cut", (chosen) => {
    isWhole = chosen === "whole";
    show();
  });
  way.hidden = !survey.fits_whole;
  const sounds = known.library.sounds.map((sound) => sound.split("/"));
  const set = nameField(
    "Set",
    suggested.set,
    sounds.map(([each]) => each),
    "A new name starts a new set.",
  );
  const names = [...known.vocabulary.senses, ...sounds.map(([, each]) => each)];
  const name = nameField(
    "Sound name",
    suggested.name,
    names,
    "A name that you have gains more takes.",
  );
  const save = button("button.primary", "", keepTakes);
  show();
  return h(
    "section.card.stack",
    { "aria-label": "A new recording" },
    h("div.row.wide", h("div", h("h2", { tabIndex: -1 }, title), found), way),
    wave,
    pieces,
    gap,
    h("div.fields", set, name),
    h(
      "div.row.end",
      button("button.quiet", "Discard", () => onDone()),
      save,
    ),
  );
}
