// Export: the character that is on screen, as files for an ESP32.
import { download, post, refusal, upload } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { afterQuiet, newestOnly } from "../lib/pacing.js";
import { known, watchOn } from "../lib/store.js";
import { dropzone } from "../parts/dropzone.js";
import { button, heading, selectField } from "../parts/fields.js";
import { clearMarks, markField } from "../parts/marks.js";
import { LOOK_TOPICS, lookStamp } from "../parts/preview.js";
import { KINDS } from "./kinds.js";
import { optionsOf } from "./options.js";
import { exportPreview } from "./preview.js";
import { report } from "./report.js";

const manualLink = (kind, text) =>
  h("a", { href: `/manual/${KINDS[kind].manual}`, target: "_blank" }, text);

function backupZone() {
  const using = h("small", { role: "status" });
  const offer = {
    label: "Your board's assets.bin",
    hint: "Drop a backup of its assets here, or click to choose it.",
    accept: ".bin",
  };
  const onFiles = (files) => {
    zone.files = files;
    using.textContent = `Using ${files[0].path}. Keep that file: it is your way back.`;
  };
  const help = h("small", manualLink("xiaozhi", "How to read a backup from the board"));
  const zone = h("div.field", dropzone(offer, onFiles), using, help);
  return zone;
}

export function page() {
  let [kind, edits] = ["gifs", 0];
  const [outcome, trouble] = [h("div.stack", { role: "status" }), h("div", { role: "status" })];
  const [preview, zone, shownOptions] = [exportPreview(), backupZone(), h("div")];

  function order() {
    const asked = { ...options[kind].order(), mode: mode.control.value };
    if (asked.only?.length === 0) throw refusal("Tick at least one expression or scene.");
    return asked;
  }
  // A refusal is shown at its field, or else above the button, until the options change.
  async function explaining(work, focus) {
    const edit = edits;
    clearMarks(form);
    try {
      await work();
      fill(trouble);
    } catch (error) {
      if (!error.isRefusal) throw error;
      if (edit !== edits) return;
      const isMarked = markField(form, error.problem, { focus });
      fill(trouble, !isMarked && h("p.note.fault", error.message));
      if (focus && !isMarked) trouble.scrollIntoView({ block: "nearest" });
    }
  }
  const redraw = newestOnly(() => explaining(() => preview.show(kind, order()), false));
  const redrawSoon = afterQuiet(300, redraw);
  function changed() {
    edits += 1;
    redrawSoon();
  }

  async function make() {
    const [making, asked] = [kind, order()];
    if (making === "xiaozhi" && !zone.files) throw refusal("Add your board's assets.bin first.");
    tell(h("p.note", "Drawing every frame. On a small computer this can take a few minutes."));
    try {
      if (making === "xiaozhi") asked.upload = await upload(zone.files);
      const made = await post(`exports/${making}`, asked);
      tell(report(made, manualLink(making, "The manual has more.")));
      download(made.download, made.file);
    } catch (error) {
      fill(outcome);
      throw error;
    }
  }
  // On a phone, the outcome's place is below the foot of the screen.
  function tell(news) {
    fill(outcome, news);
    outcome.scrollIntoView({ block: "nearest" });
  }
  function choose(chosen) {
    kind = chosen;
    fill(shownOptions, options[kind]);
    zone.hidden = kind !== "xiaozhi";
    fill(outcome);
  }

  const options = Object.fromEntries(
    Object.entries(KINDS).map(([name, each]) => [name, optionsOf(each, changed)]),
  );
  const mode = selectField("Mode to export", [], known.state.mode, redraw);
  const makeButton = button("button.primary", [icon("download"), "Make and download"], () =>
    explaining(make, true),
  );
  const form = h(
    "div.card.export-form",
    preview,
    h("div.stack", mode, zone, shownOptions, trouble, h("div.row.end", makeButton)),
  );
  const kinds = Object.entries(KINDS).map(([name, { title, text }]) =>
    h(
      "label.card.kind",
      h("input.unseen", {
        type: "radio",
        name: "export",
        checked: name === kind,
        onchange: () => {
          choose(name);
          redraw();
        },
      }),
      h("b", title),
      h("small", text),
    ),
  );

  // The choice follows the robot whenever it changes mode, or the chosen one goes.
  let worn = known.state.mode;
  function follow() {
    const names = known.library.modes.map(({ name }) => name);
    const stays = worn === known.state.mode && names.includes(mode.control.value);
    worn = known.state.mode;
    mode.offer(names, stays ? mode.control.value : worn);
    for (const each of Object.values(options)) each.show();
    redraw();
  }
  watchOn("exports", LOOK_TOPICS, follow, () => [lookStamp(), known.restyled]);
  choose(kind);
  return [
    heading("Export", "Put this character on an ESP32 and a small screen."),
    h("div.kinds", { role: "radiogroup", "aria-label": "What to export" }, kinds),
    form,
    outcome,
  ];
}
