// Asks what a new recording is called and when it plays, and says what saving it will change.
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { asName } from "../lib/words.js";
import { allSenses } from "../modes/senses.js";
import { selectField, textField } from "../parts/fields.js";
import { markField, named } from "../parts/marks.js";
import { allSets, fullName, setOf } from "./sets.js";
import { currentMode, playedBy, senseOptions } from "./uses.js";

let count = 0;

function nameField(label, value, onValue, hint) {
  const list = h("datalist", { id: `names-${++count}` });
  const more = { hint, autocapitalize: "off", autocomplete: "off" };
  const element = textField(label, value, onValue, more);
  element.control.setAttribute("list", list.id);
  element.append(list);
  const suggest = (names) =>
    list.replaceChildren(...[...new Set(names)].map((value) => h("option", { value })));
  return Object.assign(element, { suggest });
}

// The sounds that a new SET/NAME would join, or stand in front of in some mode.
function outcome(set, name) {
  const sound = `${set}/${name}`;
  if (known.library.sounds.includes(sound)) {
    const isStarter = known.takes?.some(
      (take) => take.name.startsWith(`${sound}/`) && take.origin === "starter",
    );
    return `${isStarter ? "It takes the place of the starter" : "It adds takes to"} ${sound}. ${playedBy(sound)}`;
  }
  const mode = currentMode();
  const hidden = set === mode.ownSet && fullName(mode, name);
  return hidden ? `In ${mode.name} alone, it takes the place of ${hidden}.` : "";
}

export function naming(suggested) {
  const typed = (field) => asName(field.control.value);
  // A sound that is named after a sense is surely meant for it.
  let isSenseChosen = false;
  function show() {
    const mode = currentMode();
    const sets = typed(set) === mode.ownSet ? [mode.ownSet, ...mode.sets] : [typed(set)];
    const near = known.library.sounds.filter((sound) => sets.includes(setOf(sound)));
    name.suggest(near.map((sound) => sound.split("/")[1]));
    if (!isSenseChosen) sense.show(allSenses().includes(typed(name)) ? typed(name) : "");
    note.textContent = outcome(typed(set), typed(name));
  }
  const onSense = (chosen) => {
    isSenseChosen = true;
    if (!typed(name)) name.show(chosen);
    show();
  };
  const sense = selectField(
    "Play it",
    senseOptions("Not for a sense"),
    "",
    onSense,
    "In the mode that is on.",
  );
  const name = named("name", nameField("Sound name", suggested.name, show));
  const set = named("set", nameField("Set", suggested.set, show, "A new name starts a new set."));
  const note = h("small", { role: "status" });
  set.suggest([currentMode().ownSet, ...allSets()]);
  show();
  // Null if something is missing, which is then marked.
  function wish() {
    const empty = [name, set].find((field) => !typed(field));
    if (!empty) return { set: typed(set), name: typed(name), sense: sense.control.value };
    markField(element, { field: empty.dataset.field, reason: "Use some letters or digits." });
    return null;
  }
  const element = h("div.stack", h("div.fields.thirds", sense, name, set), note);
  return Object.assign(element, { wish });
}
