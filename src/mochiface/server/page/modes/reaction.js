// The fields of one reaction.
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { named } from "../parts/marks.js";
import { soundOptions } from "../sounds/sets.js";
import { Form, following, oneOrList, withValue } from "./form.js";
import { duration, neverHappens, reactionsTo, senseTitle, withReactions } from "./senses.js";

const DOCKS = [
  ["", "Either way"],
  ["true", "Only on it"],
  ["false", "Only off it"],
];

const listed = (kind, more = []) => [
  ["", "None"],
  ...known.library[kind].map(({ name }) => [name, spaced(name)]),
  ...more,
];
const gestures = () =>
  listed(
    "gestures",
    known.vocabulary.vector_gestures.map((name) => [name, `${spaced(name)} (Vector only)`]),
  );

export function conditions({ when = {}, cooldown_seconds }) {
  return [
    when.ignored_seconds && `ignored for ${duration(when.ignored_seconds)}`,
    when.away_seconds && `alone for ${duration(when.away_seconds)}`,
    when.docked != null && `${when.docked ? "on" : "off"} its dock`,
    cooldown_seconds && `at most once in ${duration(cooldown_seconds)}`,
  ].filter(Boolean);
}

export function reactionFields(mode, sense, index) {
  const options = () => reactionsTo(mode.read(), sense);
  const write = (option) =>
    mode.write(withReactions(mode.read(), sense, options().with(index, option)));
  const form = new Form(() => options()[index] ?? {}, write, `reactions.${sense}[${index}]`);
  const gist = h("small");
  following(gist, form.read, (option) => {
    gist.textContent = conditions(option).join(", ") || "every time";
  });
  const never = h("p.note.warning", "This never happens. Move it up, or limit the one above.");
  const isShadowed = () => index < options().length && neverHappens(options(), index);
  following(never, isShadowed, (isShown) => {
    never.hidden = !isShown;
  });
  const sounds = { parse: (names) => oneOrList(names.split(", ")) };
  // The face can show only one of the two.
  const inPlaceOf = (other, field) => ({
    onValue: (name) => write(withValue(withValue(form.read(), [other], null), [field], name)),
  });
  const element = h(
    "div.stack",
    never,
    h(
      "div.fields.narrow",
      form.select("sound", "Sound", () => soundOptions(mode.read()), sounds),
      form.select(
        "expression",
        "Expression",
        () => listed("expressions"),
        inPlaceOf("scene", "expression"),
      ),
      form.select("scene", "Or a scene", () => listed("scenes"), inPlaceOf("expression", "scene")),
      form.select("gesture", "Gesture", gestures),
    ),
    h(
      "details.conditions",
      h("summary", "When: ", gist),
      h(
        "div.fields.thirds",
        form.number(["when", "ignored_seconds"], "Only if ignored for (seconds)"),
        form.number(["when", "away_seconds"], "Only if alone for (seconds)"),
        form.select(["when", "docked"], "Dock", () => DOCKS, { parse: JSON.parse }),
        form.number("cooldown_seconds", "Not again for (seconds)"),
        form.number("seconds", "Show it for (seconds)", { placeholder: "The usual" }),
        form.toggle("sleep", "Then sleep"),
      ),
    ),
  );
  element.dataset.label = `${senseTitle(sense)}, reaction ${index + 1}`;
  return named(form.name, element);
}
