// Edits all of one mode, a section at a time.
import { act } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { askNewName } from "../lib/draft.js";
import { known, listen, watchOn } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { choose } from "../parts/dialogs.js";
import { backButton, button, choice } from "../parts/fields.js";
import { findings } from "../parts/findings.js";
import { characterSection } from "./character.js";
import { catchUp, Form } from "./form.js";
import { idleSection } from "./idle.js";
import { lookSection, tryingOn } from "./look.js";
import { reactionsSection } from "./reactions.js";
import { voiceSection } from "./voice.js";
import { wordsSection } from "./wordings.js";

// Each title, what makes it, and the fields of the file that it holds.
const SECTIONS = {
  Character: [characterSection, "description persona preset sounds fallback_sounds"],
  Look: [lookSection, "eyes mouth eye_color theme"],
  Voice: [voiceSection, "voice speech"],
  Reactions: [reactionsSection, "reactions"],
  Words: [wordsSection, "wordings lines chatter"],
  Idle: [idleSection, "idle"],
};
const TITLES = Object.keys(SECTIONS);

const sectionOf = (field = "") =>
  TITLES.find((title) => SECTIONS[title][1].split(" ").includes(field.split(/[.[]/)[0]));

// A field that was emptied is written as the file had it, so that undoing an edit undoes it all.
function asWritten(content, saved) {
  const blank = (value) => (value === null || value === false ? value : undefined);
  const fields = Object.keys({ ...saved, ...content }).map((key) => [
    key,
    content[key] ?? blank(saved[key]),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

export function modeEditor(onClose) {
  let [draft, editing] = [null, null];
  const panels = new Map();
  const [title, status, body] = [
    h("h1", { tabIndex: -1 }),
    h("small.grow", { role: "status" }),
    h("div"),
  ];
  const advice = findings(() => draft);
  const look = tryingOn(() => draft);

  function changed() {
    const isUnsaved = Boolean(draft?.isUnsaved);
    markUnsaved("modes", element, isUnsaved);
    if (!draft) return;
    const saved = draft.origin === "built-in" ? "Built in. The original is always kept." : "Saved";
    status.textContent = isUnsaved ? "Not saved yet" : saved;
    title.textContent = draft.name;
    switchTo.hidden = known.state.mode === draft.name;
    catchUp(body);
    look.follow();
    advice.recheck();
  }
  // What the sections work with. It keeps to its draft, since an upload or an Undo can come late.
  function editingOf(opened) {
    const write = (content) => {
      opened.content = asWritten(content, opened.saved);
      changed();
    };
    async function save() {
      try {
        return await opened.save();
      } catch (error) {
        const section = opened === draft && sectionOf(error.problem?.field);
        if (section) showSection(section);
        throw error;
      } finally {
        changed();
      }
    }
    async function saveAndSwitch() {
      if (opened.isUnsaved && !(await save())) return false;
      return known.state.mode === opened.name || act("mode", { name: opened.name });
    }
    const form = new Form(() => opened.content, write);
    return { form, save, saveAndSwitch, name: () => opened.name };
  }

  function showSection(chosen) {
    if (!panels.has(chosen)) {
      panels.set(chosen, body.appendChild(h("div.stack", SECTIONS[chosen][0](editing))));
    }
    for (const [name, panel] of panels) panel.hidden = name !== chosen;
    sections.show(chosen);
    advice.recheck();
  }
  async function rename() {
    const isBuiltIn = known.library.modes.some((mode) => mode.name === draft.name && mode.built_in);
    const question = isBuiltIn
      ? `Rename ${draft.name}. The built-in one stays too`
      : `Rename ${draft.name}`;
    const name = await askNewName("mode", question, draft.name);
    if (!name) return;
    await look.takeOff();
    await draft.rename(name).finally(changed);
  }
  async function mayDropRecording() {
    if (!body.querySelector(".recording, .kept-recording")) return true;
    if (!(await choose("Discard the recording?", "It has not been saved.", { yes: "Discard it" })))
      return false;
    for (const discard of body.querySelectorAll(".kept-recording .quiet")) discard.click();
    return true;
  }
  async function close() {
    if (!((await mayDropRecording()) && (await draft.mayLeave(editing.save)))) return false;
    look.takeOff();
    draft.content = structuredClone(draft.saved);
    draft = null;
    element.hidden = true;
    panels.clear();
    fill(body);
    changed();
    onClose();
    return true;
  }
  function open(opened) {
    [draft, editing] = [opened, editingOf(opened)];
    look.adopt();
    element.hidden = false;
    showSection(TITLES[0]);
    changed();
    scrollTo(0, 0);
    title.focus({ preventScroll: true });
  }

  const options = TITLES.map((each) => [each, each]);
  const sections = choice("Part of the mode", options, TITLES[0], showSection);
  sections.classList.add("sections");
  const switchTo = button("button", "Save and switch to it", () => editing.saveAndSwitch());
  const element = h(
    "div.stack.mode-editor",
    { hidden: true },
    h(
      "header.row",
      backButton("All modes", close),
      title,
      button("button.quiet", "Rename", rename),
    ),
    sections,
    body,
    h(
      "div.stack.mode-foot",
      advice,
      h(
        "div.row.savebar",
        status,
        switchTo,
        button("button.primary", "Save", () => editing.save()),
      ),
    ),
  );
  watchOn("modes", ["state"], changed, () => known.state.mode);
  listen("page", (page) => {
    if (page !== "modes" || !draft) return;
    look.adopt();
    changed();
  });
  listen("library", async () => {
    await draft?.catchUp();
    changed();
  });
  return Object.assign(element, { open, close });
}
