// Sounds: every set, name and take, when each is played, and a way to add more.
import { act, get } from "../lib/api.js";
import { fill, h, whenSeen } from "../lib/dom.js";
import { newestOnly } from "../lib/pacing.js";
import { readWav } from "../lib/speaker.js";
import { known, publish, watchOn } from "../lib/store.js";
import { seconds, spaced } from "../lib/words.js";
import { button, choice, heading, iconButton, selectField } from "../parts/fields.js";
import { toast } from "../parts/toasts.js";
import { throwAway, trash } from "../parts/trash.js";
import { adding } from "./adding.js";
import { allSets, setOf, shortName } from "./sets.js";
import { currentMode, playedBy, senseOptions, useSound } from "./uses.js";
import { peaksOf, playButton, waveform } from "./waveform.js";

function takeRow({ name, duration_ms, origin }) {
  const [wave, fetchWav] = [waveform(), () => get(`sounds/${name}`)];
  whenSeen(wave, async () => {
    // A take that has just been deleted has no outline, and its row is about to go.
    const wav = await fetchWav().catch(() => null);
    if (wav) wave.show(peaksOf((await readWav(wav))[0], 48));
  });
  return h(
    "li.take",
    playButton(`Play ${name} here`, fetchWav),
    wave,
    h("small", h("b", name.split("/")[2]), seconds(duration_ms)),
    button("button.chip.quiet", "on the robot", () => act("play", { name }), {
      "aria-label": `Play ${name} on the robot`,
      title: "Play it on the robot",
    }),
    origin === "recording" &&
      iconButton("trash", `Delete ${name}`, () => throwAway(`sounds/${name}`)),
  );
}

function soundCard(sound, takes, set) {
  const isStarter = takes[0].origin === "starter";
  const origin = setOf(sound) !== set ? `from ${setOf(sound)}` : isStarter ? "starter" : "yours";
  const offer = `Have ${known.state.mode} play it…`;
  const use = selectField(`When to play ${sound}`, senseOptions(offer), "", async (sense) => {
    const done = await useSound(sound, sense).finally(() => use.show(""));
    if (done) toast(done);
  });
  use.querySelector("label").classList.add("unseen");
  return h(
    "section.card.sound",
    { "aria-label": sound },
    h(
      "div.row",
      h("h2.grow", spaced(sound.split("/")[1])),
      h(origin === "yours" ? "span.badge" : "span.badge.plain", origin),
    ),
    h("p.played-by", playedBy(sound)),
    h("ul", takes.map(takeRow)),
    use,
  );
}

export function page() {
  const [picker, list] = [h("div"), h("div.sounds")];
  // A set that was picked holds only until the mode changes.
  let picked = {};
  const shownSet = () => (picked.mode === known.state.mode ? picked.set : currentMode().ownSet);

  // The mode's own set is shown with what the mode takes from others.
  function showSounds() {
    const [mode, set] = [currentMode(), shownSet()];
    const isBorrowed = (sound) => set === mode.ownSet && shortName(mode, sound) !== sound;
    const sounds = Map.groupBy(known.takes, ({ name }) => name.slice(0, name.lastIndexOf("/")));
    const cards = [...sounds]
      .filter(([sound]) => setOf(sound) === set || isBorrowed(sound))
      .sort(([one], [other]) => (setOf(other) === set) - (setOf(one) === set))
      .map(([sound, takes]) => soundCard(sound, takes, set));
    fill(list, cards.length ? cards : h("p", `${set} has no sounds yet. Record the first above.`));
  }
  const pick = (set) => {
    picked = { mode: known.state.mode, set };
  };
  const load = newestOnly(async () => {
    const [takes, uses] = await Promise.all([get("sounds?takes=true"), get("sounds/uses")]);
    publish("takes", takes);
    publish("uses", uses);
    const sets = [...new Set([currentMode().ownSet, ...allSets()])];
    if (!sets.includes(shownSet())) picked = {};
    const options = sets.map((set) => [set, set]);
    const onSet = (set) => {
      pick(set);
      showSounds();
    };
    fill(picker, choice("Sound set", options, shownSet(), onSet));
    showSounds();
  });
  watchOn("sounds", ["library", "state"], load, () => [known.library.revision, known.state.mode]);
  const onSaved = (set) => {
    pick(set);
    return load();
  };
  return [
    heading("Sounds", "Give a sound several takes, and the robot varies it."),
    adding(shownSet, onSaved),
    picker,
    list,
    trash("sounds", ["recording"]),
  ];
}
