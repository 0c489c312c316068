// Export: the same character as files for an ESP32.
import { download, post, refusal, upload } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { known, watch } from "../lib/store.js";
import { dropzone } from "../parts/dropzone.js";
import { button, heading, selectField, textField, toggle } from "../parts/fields.js";
import { report } from "./report.js";

const PICTURES = ["size", "only", "fps", "round"];
const KINDS = {
  gifs: {
    title: "GIF pack",
    text: "A looping GIF for each emotion and state.",
    options: [...PICTURES, "fit", "color", "glow"],
    usual: { size: "240x240", color: true },
  },
  xiaozhi: {
    title: "xiaozhi",
    text: "Your board's assets with these faces, keeping its wake word and fonts.",
    options: [...PICTURES, "fit", "color", "glow"],
    usual: { size: "240x240", color: true },
  },
  header: {
    title: "Arduino header",
    text: "1-bit frames and sketches for Adafruit_GFX and U8g2.",
    options: PICTURES,
    usual: { size: "128x64" },
  },
  lvgl: {
    title: "LVGL",
    text: "Image descriptors for LVGL 9, with a table of states.",
    options: [...PICTURES, "color", "glow", "gif"],
    usual: { size: "128x64", color: false },
  },
  board: {
    title: "MicroPython",
    text: "The whole character, running on the board by itself.",
    options: ["sounds"],
    usual: { sounds: true },
  },
};
const GROUPS = [["", "The usual"], "states", "emotions", "expressions", "scenes"];
const SWITCHES = {
  color: "In colour",
  glow: "Glow (larger)",
  round: "Round screen",
  gif: "As GIFs (smaller)",
  sounds: "With its sounds",
};

function options(kind, order) {
  const set =
    (name, parse = String) =>
    (value) => {
      order[name] = value === "" ? undefined : parse(value);
    };
  const fields = {
    size: () =>
      textField("Screen size", order.size, set("size"), { placeholder: KINDS[kind].usual.size }),
    only: () =>
      selectField(
        "Animations",
        GROUPS,
        order.only?.[0],
        set("only", (group) => [group]),
      ),
    fps: () =>
      textField("Frames a second", order.fps, set("fps", Number), {
        type: "number",
        min: 1,
        max: 50,
        step: "any",
        placeholder: "12.5",
      }),
    fit: () => textField("Fit within", order.fit, set("fit"), { placeholder: "Such as 2MB" }),
  };
  const wanted = KINDS[kind].options;
  const flip = (name) => toggle(SWITCHES[name], Boolean(order[name]), set(name, Boolean));
  return [
    wanted.filter((name) => fields[name]).map((name) => fields[name]()),
    wanted.filter((name) => SWITCHES[name]).map(flip),
  ];
}

export function page() {
  const orders = Object.fromEntries(
    Object.entries(KINDS).map(([kind, { usual }]) => [kind, { ...usual }]),
  );
  const [fields, switches, outcome] = [
    h("div.fields.narrow"),
    h("div.row.switches"),
    h("div.stack", { role: "status" }),
  ];
  let kind = "gifs";
  let base = null;

  const mode = selectField("Mode to export", [], known.state.mode, () => {});
  watch("library", ({ modes }) => mode.offer(modes.map(({ name }) => name)));
  const baseName = h("small");
  const offer = {
    label: "Your board's assets.bin",
    hint: "Drop it here, or click to choose it.",
    accept: ".bin",
  };
  const zone = h(
    "div.field",
    dropzone(offer, (files) => {
      base = files;
      baseName.textContent = `Using ${files[0].path}. Keep that file: it is your way back.`;
    }),
    baseName,
  );

  function choose(chosen) {
    kind = chosen;
    const [inputs, flips] = options(kind, orders[kind]);
    fill(fields, mode, inputs);
    fill(switches, flips);
    fill(outcome);
    zone.hidden = kind !== "xiaozhi";
  }
  // On a phone, the outcome's place is below the foot of the screen.
  function tell(news) {
    fill(outcome, news);
    outcome.scrollIntoView({ block: "nearest" });
  }
  async function make() {
    const [making, order] = [kind, { ...orders[kind], mode: mode.control.value }];
    if (making === "xiaozhi" && !base) throw refusal("Add your board's assets.bin first.");
    tell(h("p.note", "Drawing every frame. On a small computer this can take a few minutes."));
    try {
      if (making === "xiaozhi") order.upload = await upload(base);
      const made = await post(`exports/${making}`, order);
      tell(report(made));
      download(made.download, made.file);
    } catch (error) {
      if (!error.isRefusal) throw error;
      tell(h("p.note.fault", error.message));
    }
  }
  const kinds = Object.entries(KINDS).map(([name, { title, text }]) =>
    h(
      "label.card.kind",
      h("input.unseen", {
        type: "radio",
        name: "export",
        checked: name === kind,
        onchange: () => choose(name),
      }),
      h("b", title),
      h("small", text),
    ),
  );
  choose(kind);
  return [
    heading("Export", "Put this character on an ESP32 and a small screen."),
    h("div.kinds", { role: "radiogroup", "aria-label": "What to export" }, kinds),
    h(
      "div.card.stack",
      zone,
      fields,
      h(
        "div.row.wide",
        switches,
        button("button.primary", [icon("download"), "Make and download"], make),
      ),
    ),
    outcome,
  ];
}
