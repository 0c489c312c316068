// Edits one mode: its persona, temperament, sounds, chatter and reactions.
import { act } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known, listen } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { backButton, button, card, selectField, textField, toggle } from "../parts/fields.js";
import { findings } from "../parts/findings.js";
import { linesField, reactions } from "./reactions.js";
import { voiceCard } from "./voice.js";

const names = (list) => list.map(({ name }) => name);

function form(content, changed, redraw) {
  const set = (field) => (value) => {
    content[field] = value === "" ? null : value;
    changed();
  };
  const { presets, themes, sounds } = known.library;
  const sets = [...new Set(sounds.map((sound) => sound.split("/")[0]))];
  const temperaments = presets.map(({ name, description }) => [
    name,
    description ? `${name}: ${description}` : name,
  ]);
  const chooseSet = (value) => {
    set("sounds")(value);
    redraw();
  };
  return [
    card(
      "Character",
      textField("Description", content.description, set("description"), { maxLength: 4000 }),
      textField("Persona", content.persona, set("persona"), {
        tag: "textarea",
        rows: 5,
        maxLength: 4000,
        placeholder: "You are a small, patient owl.",
        hint: "Tell it who it is. The language model answers in this character.",
      }),
      h(
        "div.fields",
        selectField(
          "Preset",
          [["", "The usual"], ...temperaments],
          content.preset,
          set("preset"),
          "How lively it is.",
        ),
        selectField(
          "Sound set",
          [["", "None"], ...sets],
          content.sounds,
          chooseSet,
          "Record your own under Sounds.",
        ),
        selectField("Theme", [["", "The usual"], ...names(themes)], content.theme, set("theme")),
      ),
    ),
    voiceCard(content, changed),
    card(
      "Chatter",
      toggle("Make a remark now and then", Boolean(content.chatter), set("chatter")),
      linesField("Remarks", content, "chatter", changed),
    ),
    reactions(content, changed),
  ];
}

export function modeEditor(onClose) {
  let draft = null;
  const [title, status, body] = [
    h("h1", { tabIndex: -1 }),
    h("small.grow", { role: "status" }),
    h("div.stack"),
  ];
  const advice = findings(() => draft);

  function changed() {
    const isUnsaved = Boolean(draft?.isUnsaved);
    markUnsaved("modes", element, isUnsaved);
    const builtIn =
      draft?.origin === "built-in" ? "Built in. The original is always kept." : "Saved";
    status.textContent = isUnsaved ? "Not saved yet" : builtIn;
    advice.recheck();
  }
  function redraw() {
    title.textContent = `Edit ${draft.name}`;
    fill(body, form(draft.content, changed, redraw));
    changed();
  }
  async function save() {
    // The form writes into the content that it was drawn from, which a save replaces.
    body.inert = true;
    try {
      return await draft.save();
    } finally {
      body.inert = false;
      redraw();
    }
  }
  async function close() {
    if (!(await draft.mayLeave())) return;
    draft = null;
    element.hidden = true;
    changed();
    onClose();
  }
  function open(opened) {
    draft = opened;
    element.hidden = false;
    redraw();
    scrollTo(0, 0);
    title.focus({ preventScroll: true });
  }

  const tryOn = async () =>
    (!draft.isUnsaved || (await save())) && act("mode", { name: draft.name });
  const element = h(
    "div.stack",
    { hidden: true },
    h("header.row", backButton("All modes", close), title),
    body,
    advice,
    h(
      "div.row.savebar",
      status,
      button("button", "Save and switch to it", tryOn),
      button("button.primary", "Save", save),
    ),
  );
  listen("library", async () => {
    const isTyping = body.contains(document.activeElement);
    if (draft && ((await draft.catchUp()) || !isTyping) && draft) redraw();
  });
  return Object.assign(element, { open });
}
