// Shows where a recording will be cut, lets each piece be heard or left out, and saves the rest.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { newestOnly } from "../lib/pacing.js";
import { refresh } from "../lib/store.js";
import { clock, counted, seconds } from "../lib/words.js";
import { button, choice, slider, toggle } from "../parts/fields.js";
import { toast } from "../parts/toasts.js";
import { cutMarks } from "./cut_marks.js";
import { Cuts } from "./cuts.js";
import { naming } from "./naming.js";
import { useSound } from "./uses.js";
import { playButton } from "./waveform.js";

const PAUSES = { min: 50, max: 2000, usual: 300, step: 50 };
const WAYS = [
  ["cut", "Cut into takes"],
  ["whole", "Keep it whole"],
];

// `onDone` is given the set that was saved into, or nothing if the recording was discarded.
export async function cutting(title, withUpload, suggested, onDone) {
  const ask = (path, body) => withUpload((upload) => post(path, { upload, ...body }));
  const survey = await ask("sounds/cuts", { pause_ms: PAUSES.usual });
  const cuts = new Cuts();
  cuts.take(survey);
  let isWhole = survey.cuts.length < 2 && survey.fits_whole;

  function showKept() {
    const count = isWhole ? 1 : cuts.kept.length;
    marks.show(isWhole);
    save.textContent = `Save ${counted(count, "take")}`;
    save.disabled = !count;
  }
  function piece(index) {
    const length = h("small");
    const keep = toggle(`Keep cut ${index + 1}`, cuts.isKept(index), (isKept) => {
      cuts.keep(index, isKept);
      showKept();
    });
    const hear = () => ask("sounds/audition", { cut: cuts.span(index) });
    const show = () => {
      const [start, end] = cuts.span(index);
      length.textContent = seconds(end - start);
    };
    show();
    const element = h("li.row", playButton(`Play cut ${index + 1}`, hear), keep, length);
    return Object.assign(element, { show });
  }
  function show() {
    const playAll = playButton("Play all of it", () => ask("sounds/audition"));
    fill(pieces, isWhole ? h("li.row", playAll, "Trimmed and evened") : cuts.indexes.map(piece));
    const count = `${counted(cuts.indexes.length, "sound")} found in ${clock(cuts.durationMs)}.`;
    found.textContent = isWhole ? count : `${count} Drag an edge to move it.`;
    gap.hidden = isWhole;
    showKept();
  }
  const recut = newestOnly(async () => {
    found.textContent = "Listening again…";
    try {
      cuts.take(await ask("sounds/cuts", { pause_ms: gap.control.valueAsNumber }));
    } finally {
      show();
    }
  });
  async function keepTakes() {
    const wish = names.wish();
    if (!wish) return;
    const { name, takes } = await ask("sounds", {
      name: `${wish.set}/${wish.name}`,
      cuts: isWhole ? null : cuts.kept,
    });
    try {
      await refresh("library");
      toast(`Saved ${counted(takes, "take")} of ${name}. ${await useSound(name, wish.sense)}`);
    } finally {
      await onDone(wish.set);
    }
  }

  const [pieces, found] = [h("ul.cuts"), h("small", { role: "status" })];
  const marks = cutMarks(cuts, survey.peaks, (index) => pieces.children[index].show());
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
  way.hidden = !(survey.fits_whole && survey.cuts.length);
  const names = naming(suggested);
  const save = button("button.primary", "", keepTakes);
  const discard = button("button.quiet", "Discard", () => onDone());
  show();
  return h(
    "section.card.stack",
    { "aria-label": `A new recording: ${title}` },
    h("div.row.wide", h("div", h("h2", { tabIndex: -1 }, title), found), way),
    marks,
    pieces,
    gap,
    names,
    h("div.row.end", discard, save),
  );
}
