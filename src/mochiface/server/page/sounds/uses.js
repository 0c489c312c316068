// Which mode plays a sound and when, and having the mode that is on play one.
import { Draft } from "../lib/draft.js";
import { equal } from "../lib/merge.js";
import { known } from "../lib/store.js";
import { titled } from "../lib/words.js";
import { allSenses, occasion, withSound } from "../modes/senses.js";
import { ownSet, setOf, withSetFirst } from "./sets.js";

const both = new Intl.ListFormat("en-GB");
const MOST_NAMED = 3;

// Enough of the mode that is on to look up its sounds.
export function currentMode() {
  const name = known.state.mode;
  const sets = known.library.modes.find((mode) => mode.name === name)?.sets ?? [];
  const mode = { name, sets, sounds: sets[0], fallback_sounds: sets.slice(1) };
  return { ...mode, ownSet: ownSet(mode, name) };
}

export const senseOptions = (none) => [
  ["", none],
  ...allSenses().map((sense) => [sense, titled(occasion(sense))]),
];

export function playedBy(sound) {
  const uses = known.uses?.[sound] ?? {};
  const first = known.state.mode in uses ? known.state.mode : Object.keys(uses)[0];
  if (!first) return "No mode plays it yet.";
  const others = Object.keys(uses).filter((mode) => mode !== first);
  const names = others.length > MOST_NAMED ? `${others.length} other modes` : both.format(others);
  const also = others.length ? ` It is in ${names} too.` : "";
  return `${first} plays it ${both.format(uses[first].map(occasion))}.${also}`;
}

// Gives the mode that is on its own set, if the sound is in that, and a reaction if there is a
// `sense`. The result says what was done.
export async function useSound(sound, sense) {
  const draft = await Draft.open("mode", known.state.mode);
  const set = ownSet(draft.content, draft.name);
  if (set === setOf(sound) && set !== draft.content.sounds) {
    draft.content = withSetFirst(draft.content, set);
  }
  if (sense) draft.content = withSound(draft.content, sense, sound);
  const isDone = equal(draft.content, draft.saved) || (await draft.save());
  return sense && isDone ? `${draft.name} now plays it ${occasion(sense)}.` : "";
}
