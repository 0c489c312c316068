// The settings that are being edited, and a card for each group that saves and tests them.
import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known, listen, publish, same } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { choose } from "../parts/dialogs.js";
import { button } from "../parts/fields.js";

export const note = (verdict, ...text) => h(`p.note.${verdict}`, text);

// `build` is given `bind(name, make)`, where `make(onValue)` gives a control that has `show`.
export function section(title, build, test) {
  // Each edit remembers the value that it replaces, to notice a change made elsewhere.
  const edits = new Map();
  const controls = [];
  const outcome = h("div.findings", { role: "status" });
  const saved = (name) => known.settings.values[name];
  const value = (name) => (edits.has(name) ? edits.get(name).value : saved(name));

  function show(except) {
    for (const [name, control] of controls)
      if (control !== except) control.show(value(name), value);
    save.disabled = !edits.size;
    trial.textContent = edits.size ? "Save and test" : "Test";
    markUnsaved("settings", form, edits.size > 0);
  }
  function bind(name, make) {
    const control = make((given) => {
      const was = edits.has(name) ? edits.get(name).was : saved(name);
      if (same(given, saved(name))) edits.delete(name);
      else edits.set(name, { value: given, was });
      show(control);
    });
    controls.push([name, control]);
    return control;
  }
  async function store() {
    if (!edits.size) return true;
    if (!form.reportValidity()) return false;
    publish("settings", await get("settings"));
    const sent = [...edits];
    const clashes = sent.filter(([name, { was }]) => !same(was, saved(name)));
    if (clashes.length) {
      const theirs = clashes
        .map(([name]) => `${name} is now ${JSON.stringify(saved(name))}`)
        .join(", and ");
      const choices = { theirs: "Discard my changes", mine: "Save mine anyway" };
      const choice = await choose("Not saved", `This was changed elsewhere: ${theirs}.`, choices);
      if (choice === "theirs") edits.clear();
      if (choice !== "mine") return false;
    }
    const changes = Object.fromEntries(sent.map(([name, edit]) => [name, edit.value]));
    const answer = await call("PATCH", "settings", { changes, version: known.settings.version });
    for (const [name, edit] of sent) {
      if (edits.get(name) === edit) edits.delete(name);
      else if (edits.has(name)) edits.get(name).was = answer.values[name];
    }
    publish("settings", answer);
    return true;
  }
  const run = (then) => async () => {
    fill(outcome);
    try {
      if (await store()) fill(outcome, await then());
    } catch (error) {
      if (!error.isRefusal) throw error;
      fill(outcome, note("fault", error.message.replace(/^.*settings\.toml: /, "")));
    } finally {
      show();
    }
  };

  const trial = button("button", "Test", run(test));
  const save = button(
    "button.primary",
    "Save",
    run(() => note("ok", "Saved.")),
    { type: "submit" },
  );
  const form = h(
    "form.card.stack",
    { "aria-label": title, onsubmit: () => false },
    h("h2", title),
    build(bind),
    outcome,
    h("div.row.end", test && trial, save),
  );
  listen("settings", () =>
    show(
      controls.find(
        ([name, each]) => edits.has(name) && each.contains(document.activeElement),
      )?.[1],
    ),
  );
  show();
  return form;
}
