// The senses in plain words, and what the content of a mode's file does about each.
import { known } from "../lib/store.js";
import { counted, titled } from "../lib/words.js";
import { fullName, shortName } from "../sounds/sets.js";
import { asList, oneOrList } from "./form.js";

const STANDING_COOLDOWN_SECONDS = 60;
// Each title, and how "It plays this…" goes on.
const WORDS = {
  touched: ["Touched", "when touched"],
  stroked: ["Stroked", "when stroked"],
  shaken: ["Shaken", "when shaken"],
  picked_up: ["Picked up", "when picked up"],
  put_down: ["Put down", "when put down"],
  face_seen: ["Someone arrives", "when someone arrives"],
  face_lost: ["Someone leaves", "when someone leaves"],
  in_view: ["Someone is near", "while someone is near"],
  waiting: ["Left waiting", "while it is left waiting"],
  docked: ["On its dock", "when it docks"],
  undocked: ["Off its dock", "when it leaves its dock"],
  cube_tapped: ["Cube tapped", "when its cube is tapped"],
  cube_moved: ["Cube moved", "when its cube is moved"],
  battery_low: ["Battery low", "when its battery is low"],
};
const OTHER_OCCASIONS = {
  speech: "in place of words",
  listening: "when it starts to listen",
  error: "at a fault",
  attention: "when a note needs you",
  ring: "for timers and alarms",
};

export const allSenses = () => [...known.vocabulary.senses, ...known.vocabulary.standing];
export const isStanding = (sense) => known.vocabulary.standing.includes(sense);
export const senseTitle = (sense) => WORDS[sense]?.[0] ?? titled(sense);
export const occasion = (name) => WORDS[name]?.[1] ?? OTHER_OCCASIONS[name] ?? `when ${name}`;

export const duration = (seconds) =>
  seconds % 60 ? counted(seconds, "second") : counted(seconds / 60, "minute");

export const newReaction = (sense) =>
  isStanding(sense) ? { cooldown_seconds: STANDING_COOLDOWN_SECONDS } : {};

// With no `reactions`, a mode plays the sounds that are named after senses. Editing spells that out.
function claims(mode) {
  const heard = known.vocabulary.senses.filter((sense) => fullName(mode, sense));
  return mode.reactions ?? Object.fromEntries(heard.map((sense) => [sense, { sound: sense }]));
}

export const reactionsTo = (mode, sense) => asList(claims(mode)[sense]);

export function withReactions(mode, sense, options) {
  const reactions = { ...claims(mode), [sense]: oneOrList(options) };
  if (!options.length) delete reactions[sense];
  return { ...mode, reactions };
}

// Whether an earlier one always applies first. It follows packs/mode_check.py.
export function neverHappens(options, index) {
  const later = options[index].when ?? {};
  const beats = ({ when = {}, cooldown_seconds }) =>
    !cooldown_seconds &&
    ["ignored_seconds", "away_seconds"].every((key) => (when[key] ?? 0) <= (later[key] ?? 0)) &&
    (when.docked ?? later.docked) === later.docked;
  return options.slice(0, index).some(beats);
}

// The reaction that is not an exception: the last that can happen.
export const usualIndex = (options) =>
  Math.max(
    0,
    options.findLastIndex((_, index) => !neverHappens(options, index)),
  );

// A copy in which one reaction to the sense plays the SET/NAME `sound`.
export function withSound(mode, sense, sound, index = usualIndex(reactionsTo(mode, sense))) {
  const options = reactionsTo(mode, sense);
  const place = Math.min(index, options.length);
  options[place] = { ...(options[place] ?? newReaction(sense)), sound: shortName(mode, sound) };
  return withReactions(mode, sense, options);
}
