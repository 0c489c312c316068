// What a mode does about each sense: remark on it, ignore it, or react with a sound and a look.
import { fill, h, icon } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { counted, spaced, titled } from "../lib/words.js";
import { card, iconButton, selectField, textField, toggle } from "../parts/fields.js";

const asList = (value) => (Array.isArray(value) ? value : value == null ? [] : [value]);
const STANDING_COOLDOWN_SECONDS = 60;
// Which senses are unfolded outlasts a redraw of the form.
const unfolded = new Set();

function put(object, field, value) {
  if (value === "" || value === false || value?.length === 0) delete object[field];
  else object[field] = value;
}

export function linesField(label, content, topic, changed) {
  const onValue = (text) => {
    content.lines ??= {};
    put(
      content.lines,
      topic,
      text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean),
    );
    changed();
  };
  const text = asList(content.lines?.[topic]).join("\n");
  return textField(label, text, onValue, { tag: "textarea", rows: 3, hint: "One on each line." });
}

// With no `reactions`, a mode plays the sounds that are named after senses. Editing spells that out.
function claims(content) {
  const heard = known.vocabulary.senses.filter((sense) =>
    known.library.sounds.includes(`${content.sounds}/${sense}`),
  );
  return content.reactions ?? Object.fromEntries(heard.map((sense) => [sense, { sound: sense }]));
}

function optionFields(option, content, changed) {
  const set =
    (field, parse = (value) => value) =>
    (value) => {
      put(option, field, value === "" ? value : parse(value));
      changed();
    };
  const when = (field, parse) => (value) => {
    option.when ??= {};
    if (value === "") delete option.when[field];
    else option.when[field] = parse(value);
    changed();
  };
  const duration = (label, value, onValue, placeholder = "0") =>
    textField(label, value, onValue, { type: "number", min: 0, step: "any", placeholder });
  const own = `${content.sounds}/`;
  const sounds = known.library.sounds.map((name) =>
    name.startsWith(own) ? name.slice(own.length) : name,
  );
  sounds.sort((one, other) => one.includes("/") - other.includes("/"));
  const expressions = known.library.expressions.map(({ name }) => name);
  const docks = [
    ["", "Either way"],
    ["true", "Only on it"],
    ["false", "Only off it"],
  ];
  return h(
    "div.fields.narrow",
    selectField(
      "Sound",
      [["", "None"], ...sounds],
      asList(option.sound).join(", "),
      set("sound", (names) => (names.includes(", ") ? names.split(", ") : names)),
    ),
    selectField("Expression", [["", "None"], ...expressions], option.expression, set("expression")),
    duration("Show it for (s)", option.seconds, set("seconds", Number), "2"),
    textField("Gesture", option.gesture, set("gesture"), { placeholder: "None" }),
    duration("Cooldown (s)", option.cooldown_seconds, set("cooldown_seconds", Number)),
    duration("If ignored for (s)", option.when?.ignored_seconds, when("ignored_seconds", Number)),
    duration("If alone for (s)", option.when?.away_seconds, when("away_seconds", Number)),
    selectField("Dock", docks, String(option.when?.docked ?? ""), when("docked", JSON.parse)),
    toggle("Then sleep", Boolean(option.sleep), set("sleep")),
  );
}

function summarise(options, lines) {
  if (!options)
    return lines.length ? `says one of ${counted(lines.length, "line")}` : "nothing yet";
  const parts = options.flatMap((option) => [
    ...asList(option.sound),
    option.expression,
    option.gesture,
  ]);
  return parts.filter(Boolean).map(spaced).join(", ") || "takes no notice";
}

function senseRow(sense, content, changed) {
  const isStanding = known.vocabulary.standing.includes(sense);
  const [gist, body] = [h("small"), h("div.stack")];
  let options = sense in claims(content) ? asList(claims(content)[sense]) : null;
  const describe = () => {
    gist.textContent = summarise(options, asList(content.lines?.[sense]));
  };
  const store = () => {
    content.reactions = claims(content);
    if (options) content.reactions[sense] = options.length === 1 ? options[0] : options;
    else delete content.reactions[sense];
    describe();
    changed();
  };
  const become = (next) => () => {
    options = next?.length ? next : null;
    store();
    draw();
  };
  const spoke = () => {
    describe();
    changed();
  };
  function draw() {
    const fresh = isStanding ? { cooldown_seconds: STANDING_COOLDOWN_SECONDS } : {};
    const remove = (option) =>
      iconButton(
        "trash",
        "Remove this reaction",
        become(options.filter((other) => other !== option)),
      );
    const add = h(
      "button",
      { onclick: become([...(options ?? []), fresh]) },
      icon("plus"),
      "Add a reaction",
    );
    fill(
      body,
      options?.map((option) =>
        h("div.option", optionFields(option, content, store), remove(option)),
      ),
      !options && !isStanding && linesField("Things to say", content, sense, spoke),
      h(
        "div.row",
        add,
        h(
          "small",
          options
            ? "The first that applies is used."
            : !isStanding && "A reaction takes the place of words.",
        ),
      ),
    );
  }
  const ontoggle = ({ target }) => {
    unfolded[target.open ? "add" : "delete"](sense);
    if (target.open && !body.firstChild) draw();
  };
  describe();
  if (unfolded.has(sense)) draw();
  const summary = h("summary", h("b", titled(sense)), gist);
  return h("details.sense", { open: unfolded.has(sense), ontoggle }, summary, body);
}

export function reactions(content, changed) {
  const { senses, standing } = known.vocabulary;
  return card(
    "Reactions",
    h(
      "div",
      [...senses, ...standing].map((sense) => senseRow(sense, content, changed)),
    ),
  );
}
