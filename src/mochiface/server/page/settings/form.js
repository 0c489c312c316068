// The settings that are being edited, and a card for each group that saves and tests them.
import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known, listen, publish, same } from "../lib/store.js";
import { markUnsaved } from "../lib/unsaved.js";
import { choose } from "../parts/dialogs.js";
import { button } from "../parts/fields.js";
import { clearMarks, findField, labelOf, markField, named } from "../parts/marks.js";

export const note = (verdict, ...text) => h(`p.note.${verdict}`, text);

// Gives `bind(name, make)`, which ties a control to a value. `make(onValue)` gives a control that
// has `show`. `bind.set` changes several values, and `bind.watch` hears of any change.
export function binder(value, change) {
  const [controls, watchers] = [[], []];
  function show(isBeingEdited = () => false) {
    for (const [name, control] of controls) {
      if (!isBeingEdited(name, control)) control.show(value(name), value);
    }
    for (const watcher of watchers) watcher();
  }
  function set(changes, by) {
    for (const [name, given] of Object.entries(changes)) change(name, given);
    show((_, control) => control === by);
  }
  function bind(name, make) {
    const control = make((given) => set({ [name]: given }, control));
    controls.push([name, control]);
    return named(name, control);
  }
  return Object.assign(bind, { value, set, show, watch: (watcher) => watchers.push(watcher) });
}

// `build` is given a `bind`. Only a `test` is answered in green, since saving proves nothing.
// With `testsOnSave`, which suits a test that is free, Save runs it too.
export function section(title, build, test, { testsOnSave = false } = {}) {
  // Each edit remembers the value that it replaces, to notice a change made elsewhere.
  const edits = new Map();
  const outcome = h("div.findings", { role: "status" });
  const saved = (name) => known.settings.values[name];
  const value = (name) => (edits.has(name) ? edits.get(name).value : saved(name));
  const bind = binder(value, (name, given) => {
    const was = edits.has(name) ? edits.get(name).was : saved(name);
    if (same(given, saved(name))) edits.delete(name);
    else edits.set(name, { value: given, was });
    fill(outcome);
    clearMarks(form);
  });

  function clashText(clashes) {
    const label = (name) => (findField(form, name) && labelOf(findField(form, name))) || name;
    const theirs = clashes.map(
      ([name]) => `“${label(name)}” is now ${JSON.stringify(saved(name))}`,
    );
    return `This was changed elsewhere: ${theirs.join(", and ")}.`;
  }
  async function store() {
    if (!edits.size) return true;
    if (!form.reportValidity()) return false;
    publish("settings", await get("settings"));
    const sent = [...edits];
    const clashes = sent.filter(([name, { was }]) => !same(was, saved(name)));
    if (clashes.length) {
      const choices = { theirs: "Discard my changes", mine: "Save mine anyway" };
      const choice = await choose("Not saved", clashText(clashes), choices);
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
    clearMarks(form);
    try {
      if (await store()) fill(outcome, await then());
    } catch (error) {
      if (!error.isRefusal) throw error;
      const summary = edits.size ? "Not saved." : "Saved, but it did not work.";
      fill(outcome, note("fault", markField(form, error.problem) ? summary : error.message));
    } finally {
      bind.show();
    }
  };

  const trial = button("button", "Test", run(test));
  const afterSaving = testsOnSave ? test : () => note("plain", "Saved.");
  const save = button("button.primary", "Save", run(afterSaving), { type: "submit" });
  const form = h(
    "form.card.stack",
    { "aria-label": title, onsubmit: () => false },
    h("h2", title),
    build(bind),
    outcome,
    h("div.row.end", test && trial, save),
  );
  bind.watch(() => {
    save.disabled = !edits.size;
    trial.textContent = edits.size ? "Save and test" : "Test";
    markUnsaved("settings", form, edits.size > 0);
  });
  listen("settings", () =>
    bind.show((name, control) => edits.has(name) && control.contains(document.activeElement)),
  );
  // Whatever it says is from before the robot went away.
  listen("opened", () => fill(outcome));
  bind.show();
  return form;
}
