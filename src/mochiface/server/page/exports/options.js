// The controls for one kind of export.
import { fill, h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { spaced, titled } from "../lib/words.js";
import { selectField, textField, toggle } from "../parts/fields.js";
import { named } from "../parts/marks.js";

const GROUPS = [
  ["", "The usual"],
  ["states", "States"],
  ["emotions", "Emotions"],
  ["expressions", "All expressions"],
  ["scenes", "Scenes"],
  ["ticked", "Only those ticked"],
];
const SWITCHES = {
  color: "In colour",
  glow: "Glow (larger)",
  round: "Round screen",
  gif: "As GIFs (smaller)",
  sounds: "With its sounds",
};
const ALPHABETS = ["latin", "greek", "cyrillic", "chinese", "japanese", "korean"];
const ALPHABETS_HINT =
  "Plain English letters are always there. Chinese, Japanese and Korean add 0.4 to 0.7 MB each.";

const isOwn = ({ origin, built_in }) => origin === "yours" && !built_in;

// The user's own expressions start ticked, since no usual group has them.
function singles(ticks, onChange) {
  const all = () => [
    ...known.library.expressions.map((each) => ({ ...each, id: each.name, usual: isOwn(each) })),
    ...known.library.scenes.map((each) => ({ ...each, id: `scene_${each.name}`, usual: false })),
  ];
  const isTicked = ({ id, usual }) => ticks.get(id) ?? usual;
  const box = (each) =>
    toggle(spaced(each.id), isTicked(each), (isOn) => {
      ticks.set(each.id, isOn);
      onChange();
    });
  const [own, others] = [h("div.ticks"), h("div.ticks")];
  const more = h("details", h("summary", "Tick more expressions and scenes"), others);
  function show() {
    const [mine, theirs] = [all().filter(isOwn), all().filter((each) => !isOwn(each))];
    fill(own, mine.map(box));
    fill(others, theirs.map(box));
    own.parentElement.hidden = !mine.length;
  }
  const ticked = () =>
    all()
      .filter(isTicked)
      .map(({ id }) => id);
  const element = h("div.stack", h("fieldset", h("legend", "Add your own"), own), more);
  return Object.assign(element, { show, ticked, more });
}

// `order()` gives what to ask the robot for, and `show()` takes up a changed library.
export function optionsOf({ options, usual, groups }, onChange) {
  const order = { ...usual };
  let group = "";
  const set = (name, parse) => (value) => {
    order[name] = value === "" ? undefined : parse ? parse(value) : value;
    onChange();
  };
  const ticks = singles(new Map(), onChange);
  const setGroup = (chosen) => {
    group = chosen;
    if (chosen === "ticked") ticks.more.open = true;
    onChange();
  };
  const fields = {
    size: textField("Screen size", order.size, set("size"), { placeholder: usual.size }),
    only: selectField("Animations", GROUPS, "", setGroup),
    fps: textField("Frames a second", "", set("fps", Number), {
      type: "number",
      min: 1,
      max: 50,
      step: "any",
      placeholder: "12.5",
    }),
    fit: textField("Fit within", "", set("fit"), { placeholder: "Such as 2MB" }),
    letters: textField("More letters, signs or emoji", "", set("letters")),
  };
  const alphabet = (name) =>
    toggle(titled(name), usual.alphabets.includes(name), (isOn) =>
      set("alphabets")([
        ...order.alphabets.filter((each) => each !== name),
        ...(isOn ? [name] : []),
      ]),
    );
  const flip = (name) => toggle(SWITCHES[name], Boolean(order[name]), set(name));
  const element = h(
    "div.stack",
    options.includes("alphabets") &&
      h(
        "fieldset",
        h("legend", "Alphabets for notes and captions"),
        h("div.ticks", ALPHABETS.map(alphabet)),
        h("small", ALPHABETS_HINT),
      ),
    h(
      "div.fields.narrow",
      options.filter((name) => fields[name]).map((name) => named(name, fields[name])),
    ),
    h("div.row.switches", options.filter((name) => SWITCHES[name]).map(flip)),
    groups && ticks,
  );
  const chosenGroups = () => ({ "": groups, ticked: [] })[group] ?? [group];
  return Object.assign(element, {
    show: ticks.show,
    order: () => ({ ...order, only: groups && [...chosenGroups(), ...ticks.ticked()] }),
  });
}
