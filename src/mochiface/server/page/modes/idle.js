// What a mode does when it is left alone: which scenes play, and how soon.
import { fill, h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { card, toggle } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { preview, previewStamp, tile } from "../parts/preview.js";
import { following } from "./form.js";
import { duration } from "./senses.js";

const SCENES = ["idle", "scenes"];
const WAITS_SECONDS = [5, 15, 30, 60, 120, 300, 900];
// The robot falls asleep long before this.
const NEVER_SECONDS = 86400;

const waits = () => [
  ["", `As usual, after ${duration(known.settings.live.ambient_seconds)}`],
  ...WAITS_SECONDS.map((seconds) => [String(seconds), `After ${duration(seconds)}`]),
  [String(NEVER_SECONDS), "Never"],
];

export function idleSection({ form, name }) {
  const all = () => known.library.scenes.map((scene) => scene.name);
  const chosen = () => form.get(SCENES)?.filter((scene) => all().includes(scene)) ?? all();
  const note = h("small", { role: "status" });
  // One that is put in goes first, so that it is soon seen.
  function flip(scene) {
    const rest = chosen().filter((other) => other !== scene);
    if (!rest.length) return note.replaceChildren("Keep at least one, or choose “Never” above.");
    form.set(SCENES, chosen().includes(scene) ? rest : [scene, ...rest]);
  }
  const sceneTile = (scene) => {
    const element = tile(preview("scene", scene, { mode: name() }), spaced(scene), () =>
      flip(scene),
    );
    return following(
      element,
      () => chosen().includes(scene),
      (plays) => {
        element.ariaPressed = plays;
      },
    );
  };
  const tiles = h("div.tiles.ticked", { role: "group", "aria-label": "Scenes that play" });
  following(
    tiles,
    () => [all(), name(), previewStamp()],
    () => fill(tiles, all().map(sceneTile)),
  );
  following(
    note,
    () => chosen().length,
    (count) =>
      note.replaceChildren(
        `${count} of ${all().length} play. Pick one to put it in or leave it out.`,
      ),
  );
  const every = toggle("Play every scene, including any that I make later", true, (isAll) =>
    form.set(SCENES, isAll ? null : all()),
  );
  following(every, () => !form.get(SCENES), every.show);
  return card(
    "When it is left alone",
    form.select(["idle", "after_seconds"], "It starts to play", waits, {
      parse: Number,
      hint: "Scenes take turns with the clock and the weather.",
    }),
    every,
    note,
    named("idle.scenes", tiles),
  );
}
