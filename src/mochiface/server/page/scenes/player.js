// Shows one moment of an unsaved scene, drawn by the robot, and plays or scrubs through it.
import { post } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { newestOnly, pause } from "../lib/pacing.js";
import { known } from "../lib/store.js";
import { seconds } from "../lib/words.js";
import { holdOf, keysOf, lengthOf } from "./keys.js";

const FRAME_MS = 40;

export async function drawMoment(content, atMs) {
  return createImageBitmap(await post("previews/scene", { content, at_ms: Math.round(atMs) }));
}

// `onScrub` hears where the user has moved to.
export function player(currentContent, onScrub) {
  const canvas = h("canvas.preview", {
    width: 256,
    height: 128,
    role: "img",
    "aria-label": "The scene",
  });
  const [track, reading] = [h("div.track"), h("span.reading")];
  let playing = null;

  const draw = newestOnly(async (atMs) => {
    // The checker says what is wrong with a scene that cannot be drawn.
    const picture = await drawMoment(currentContent(), atMs).catch(() => null);
    if (picture) canvas.getContext("2d").drawImage(picture, 0, 0);
    picture?.close();
  });
  function seek(atMs) {
    scrubber.value = atMs;
    reading.textContent = scrubber.ariaValueText = `${seconds(atMs)} of ${seconds(scrubber.max)}`;
    return draw(atMs);
  }
  function setPlaying(run) {
    playing = run;
    toggle.ariaLabel = toggle.title = run ? "Pause" : "Play";
    fill(toggle, icon(run ? "pause" : "play"));
  }
  async function play() {
    const run = { began: performance.now() - scrubber.valueAsNumber };
    setPlaying(run);
    while (playing === run && known.page === "scenes" && canvas.offsetParent) {
      const atMs = (performance.now() - run.began) % Math.max(scrubber.max, 1);
      // A hidden tab gets no animation frames, so it asks for no pictures.
      await Promise.all([seek(atMs), pause(FRAME_MS), new Promise(requestAnimationFrame)]);
    }
    if (playing === run) setPlaying(null);
  }
  const oninput = () => {
    setPlaying(null);
    seek(scrubber.valueAsNumber);
    onScrub(scrubber.valueAsNumber);
  };
  const scrubber = h("input", { type: "range", min: 0, step: 10, "aria-label": "Time", oninput });
  const toggle = h("button.round.primary", {
    onclick: () => (playing ? setPlaying(null) : play()),
  });
  setPlaying(null);

  // While it plays, an edit shows as the loop comes round to it.
  function show(chosen, atMs) {
    const keys = keysOf(currentContent());
    scrubber.max = lengthOf(keys);
    const spans = keys.map((key, index) => {
      const span = h(index === chosen ? "span.chosen" : "span");
      span.style.flexGrow = holdOf(key);
      return span;
    });
    fill(track, spans);
    if (!playing && atMs !== null) seek(atMs);
  }
  const element = h(
    "div.player",
    canvas,
    h("div.transport", toggle, h("div.scrub", track, scrubber), reading),
  );
  return Object.assign(element, { show, stop: () => setPlaying(null) });
}
