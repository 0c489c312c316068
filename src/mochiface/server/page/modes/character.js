// Who a mode is: its description, persona, temperament and sounds.
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { card } from "../parts/fields.js";
import { allSets, ownSet, withSetFirst } from "../sounds/sets.js";
import { oneOrList } from "./form.js";

const temperaments = () => [
  ["", "The usual"],
  ...known.library.presets.map(({ name, description }) => [
    name,
    description ? `${name}: ${description}` : name,
  ]),
];

export function characterSection({ form, name }) {
  const sets = () => [["", "None"], ...new Set([ownSet(form.read(), name()), ...allSets()])];
  const otherSets = () => sets().filter((set) => set !== form.get("sounds"));
  // The set that it had goes behind the new one, so that no reaction falls silent.
  const onSet = (set) =>
    form.write(
      set
        ? withSetFirst(form.read(), set)
        : { ...form.read(), sounds: null, fallback_sounds: null },
    );
  return [
    card(
      "Character",
      form.text("description", "Description", { maxLength: 4000, hint: "For its card." }),
      form.text("persona", "Persona", {
        tag: "textarea",
        rows: 5,
        maxLength: 4000,
        placeholder: "You are a small, patient owl.",
        hint: "Tell it who it is. The language model answers in this character.",
      }),
      form.select("preset", "Temperament", temperaments, {
        hint: "How often it blinks, looks about and speaks up.",
      }),
    ),
    card(
      "Its sounds",
      h(
        "div.fields",
        form.select("sounds", "Sound set", sets, { onValue: onSet }),
        form.select("fallback_sounds", "Other sounds come from", otherSets, {
          parse: (names) => oneOrList(names.split(", ")),
        }),
      ),
    ),
  ];
}
