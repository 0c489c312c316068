// Sounds: every set, name and take, and a way to add more.
import { act, get } from "../lib/api.js";
import { fill, h, whenSeen } from "../lib/dom.js";
import { newestOnly } from "../lib/pacing.js";
import { readWav } from "../lib/speaker.js";
import { known, watchOn } from "../lib/store.js";
import { counted, seconds, spaced } from "../lib/words.js";
import { button, choice, heading, iconButton } from "../parts/fields.js";
import { throwAway, trash } from "../parts/trash.js";
import { adding } from "./adding.js";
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
    button("button.chip", "on the robot", () => act("play", { name }), {
      "aria-label": `Play ${name} on the robot`,
      title: "Play it on the robot",
    }),
    origin === "recording" &&
      iconButton("trash", `Delete ${name}`, () => throwAway(`sounds/${name}`)),
  );
}

function soundCard(sound, takes) {
  const origin =
    takes[0].origin === "starter" ? h("span.badge.plain", "starter") : h("span.badge", "yours");
  return h(
    "section.card.sound",
    { "aria-label": sound },
    h(
      "div.row",
      h("h2.grow", spaced(sound.split("/")[1])),
      origin,
      h("small", counted(takes.length, "take")),
    ),
    h("ul", takes.map(takeRow)),
  );
}

export function page() {
  const [picker, list] = [h("div"), h("div.sounds")];
  let takes = [];
  let chosen = null;
  const setOf = (name) => name.split("/")[0];

  function showSet(set) {
    chosen = set;
    const sounds = new Map();
    for (const take of takes.filter(({ name }) => setOf(name) === set)) {
      const sound = take.name.slice(0, take.name.lastIndexOf("/"));
      sounds.set(sound, [...(sounds.get(sound) ?? []), take]);
    }
    const cards = [...sounds].map(([sound, each]) => soundCard(sound, each));
    fill(
      list,
      cards.length ? cards : h("p", "There are no sounds yet. Record the first one above."),
    );
  }
  const load = newestOnly(async () => {
    takes = await get("sounds?takes=true");
    const sets = [...new Set(takes.map(({ name }) => setOf(name)))];
    const wanted = chosen ?? (await get("mode")).sounds;
    showSet(sets.includes(wanted) ? wanted : sets[0]);
    fill(
      picker,
      choice(
        "Sound set",
        sets.map((set) => [set, set]),
        chosen,
        showSet,
      ),
    );
  });
  watchOn("sounds", ["library"], load, () => known.library.revision);
  const onSaved = (set) => {
    chosen = set;
    return load();
  };
  return [
    heading("Sounds", "Give a sound several takes, and the robot varies it."),
    adding(() => chosen, onSaved),
    picker,
    list,
    trash("sounds", ["recording"]),
  ];
}
