// Which sets a mode takes its sounds from. Each function takes the content of the mode's file.
import { known } from "../lib/store.js";

export const setOf = (sound) => sound.split("/")[0];
export const allSets = () => [...new Set(known.library.sounds.map(setOf))];
export const setsOf = (mode) =>
  mode.sounds ? [mode.sounds, mode.fallback_sounds ?? []].flat() : [];

const others = (name) => known.library.modes.filter((other) => other.name !== name);
const isShared = (set, name) => others(name).some(({ sets }) => sets.includes(set));

// Where the recordings of the mode `name` belong: its set, unless that is really another's.
export function ownSet(mode, name) {
  if (mode.sounds && (mode.sounds === name || !isShared(mode.sounds, name))) return mode.sounds;
  return freeName(name, (set) => others(name).some(({ sets }) => sets[0] === set));
}

// A copy that looks in `set` first, and still finds every sound that it had.
export function withSetFirst(mode, set) {
  const { fallback_sounds, ...rest } = mode;
  const behind = setsOf(mode).filter((each) => each !== set);
  return { ...rest, sounds: set, ...(behind.length && { fallback_sounds: behind }) };
}

// The SET/NAME that the mode means by a name, if there is such a sound.
export function fullName(mode, sound) {
  const places = sound.includes("/") ? [sound] : setsOf(mode).map((set) => `${set}/${sound}`);
  return places.find((place) => known.library.sounds.includes(place));
}

// A SET/NAME as the mode's file would write it.
export function shortName(mode, sound) {
  const name = sound.split("/")[1];
  return fullName(mode, name) === sound ? name : sound;
}

// The options of a list of sounds, with the mode's own first.
export function soundOptions(mode, none = "None") {
  const names = known.library.sounds.map((sound) => shortName(mode, sound));
  return [["", none], ...names.sort((one, other) => one.includes("/") - other.includes("/"))];
}

// A name for a new sound in the mode's own set, which no other mode would pick up from there.
export function newSoundName(mode, name, wanted) {
  const set = ownSet(mode, name);
  const isTaken = (sound) =>
    isShared(set, name)
      ? sound === wanted || known.library.sounds.some((each) => each.endsWith(`/${sound}`))
      : fullName(withSetFirst(mode, set), sound);
  return `${set}/${freeName(wanted, isTaken)}`;
}

function freeName(wanted, isTaken) {
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}_${number}`;
  return name;
}
