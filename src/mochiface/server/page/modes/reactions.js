// What a mode does about each sense: remark on it, ignore it, or react with a sound and a look.
import { act } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { counted, spaced } from "../lib/words.js";
import { button, card, iconButton } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { ignoreSecondClick } from "../parts/trash.js";
import { fullName } from "../sounds/sets.js";
import { asList, following } from "./form.js";
import { conditions, reactionFields } from "./reaction.js";
import { soundTools } from "./reaction_sound.js";
import * as senses from "./senses.js";

const GROUPS = {
  "When it is handled": ["touched", "stroked", "shaken", "picked_up", "put_down"],
  "With or without company": ["face_seen", "face_lost", "in_view", "waiting"],
};
// An exception starts with a condition, so that it hides none of the reactions below it.
const EXCEPTION = { when: { ignored_seconds: 600 } };

function gistOf(mode, sense) {
  const options = senses.reactionsTo(mode, sense);
  const lines = asList(mode.lines?.[sense]);
  if (!options.length)
    return lines.length ? `says ${counted(lines.length, "line")} in turn` : "no reaction";
  const { sound, expression, scene, gesture, when } = options[senses.usualIndex(options)];
  const sounds = asList(sound).map(
    (name) => `♪ ${name}${fullName(mode, name) ? "" : " (missing)"}`,
  );
  const parts = [...sounds, expression, scene, gesture].filter(Boolean).map(spaced);
  if (parts.length && conditions({ when }).length)
    parts.push(`if ${conditions({ when }).join(", ")}`);
  const more = options.filter((_, index) => !senses.neverHappens(options, index)).length - 1;
  return (
    (parts.join(" · ") || "takes no notice") + (more ? `, with ${counted(more, "exception")}` : "")
  );
}

function senseRow(editing, sense) {
  const { form } = editing;
  const options = () => senses.reactionsTo(form.read(), sense);
  const become = (next) => {
    ignoreSecondClick();
    form.write(senses.withReactions(form.read(), sense, next));
  };
  const add = () =>
    become([{ ...senses.newReaction(sense), ...(options().length && EXCEPTION) }, ...options()]);
  const tryIt = async () => (await editing.saveAndSwitch()) && act(sense);

  function optionBox(_, index, all) {
    const box = h("div.reaction", reactionFields(form, sense, index));
    const without = () => options().toSpliced(index, 1);
    const moveUp = () => become(without().toSpliced(index - 1, 0, options()[index]));
    const tools = h(
      "div.row.end.tools",
      all.length > 1 && soundTools(editing, sense, index, box, waiting),
      index > 0 && button("button.quiet", "Move up", moveUp),
      iconButton("trash", "Remove this reaction", () => become(without())),
    );
    box.append(tools);
    return box;
  }
  function showBody([isOpen, count]) {
    if (!isOpen) return;
    const hasWords = !count && !senses.isStanding(sense);
    const hint = "One on each line. A reaction takes the place of words.";
    fill(
      body,
      options().map(optionBox),
      hasWords && form.lines(["lines", sense], "Things to say", { hint }),
      h(
        "div.row",
        button("button", [icon("plus"), count ? "Add an exception" : "Add a reaction"], add),
        !senses.isStanding(sense) && button("button", "Save and try it", tryIt),
        count > 1 && h("small", "The first that applies is used."),
      ),
    );
  }

  const [gist, body, waiting] = [h("small"), h("div.stack"), h("div.stack")];
  // Its fields are made when it is first opened, and then kept.
  let wasOpened = false;
  const ontoggle = () => {
    wasOpened = true;
    body.catchUp();
  };
  const summary = h("summary", h("b", senses.senseTitle(sense)), gist);
  const details = h("details", { ontoggle }, summary, body);
  const showGist = (text) => gist.replaceChildren(text);
  following(gist, () => gistOf(form.read(), sense), showGist);
  following(body, () => [wasOpened, options().length], showBody);
  const row = h("div.sense-row", { role: "group", "aria-label": senses.senseTitle(sense) });
  row.append(soundTools(editing, sense, undefined, row, waiting), details, waiting);
  return named(`reactions.${sense}`, row);
}

export function reactionsSection(editing) {
  const grouped = Object.values(GROUPS).flat();
  const rest = senses.allSenses().filter((sense) => !grouped.includes(sense));
  const group = ([title, each]) =>
    h(
      "div",
      h("h3", title),
      each.map((sense) => senseRow(editing, sense)),
    );
  return card(
    "Reactions",
    h(
      "small",
      "Press a microphone and speak, or drop a sound on a row. That saves this mode, and changes no other.",
    ),
    Object.entries({ ...GROUPS, "Dock, cube and battery": rest }).map(group),
  );
}
