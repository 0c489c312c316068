// Shows one moment of an unsaved scene or expression, drawn by the robot, and plays through it.
import { post } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { newestOnly, pause } from "../lib/pacing.js";
import { seconds } from "../lib/words.js";

const FRAME_MS = 40;

// A draft that cannot be drawn leaves the last picture, and the checker says what is wrong.
export async function paintMoment(canvas, kind, content, atMs) {
  const picture = await post(`previews/${kind}`, { content, at_ms: Math.round(atMs) })
    .then(createImageBitmap)
    .catch(() => null);
  if (picture) canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture?.close();
}

// `onScrub` hears where the user has moved to.
export function player(kind, onScrub = () => {}) {
  const canvas = h("canvas.preview", {
    width: 256,
    height: 128,
    role: "img",
    "aria-label": `The ${kind}`,
  });
  const [track, reading] = [h("div.track"), h("span.reading")];
  let content;
  let playing = null;

  const draw = newestOnly((atMs) => paintMoment(canvas, kind, content, atMs));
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
    if (playing) return;
    const run = { began: performance.now() - scrubber.valueAsNumber };
    setPlaying(run);
    while (playing === run && canvas.offsetParent) {
      const atMs = (performance.now() - run.began) % Math.max(scrubber.max, 1);
      // A hidden tab gets no animation frames, so it asks for no pictures.
      await Promise.all([seek(atMs), pause(FRAME_MS), new Promise(requestAnimationFrame)]);
    }
    if (playing === run) setPlaying(null);
  }
  const stop = () => setPlaying(null);
  const oninput = () => {
    stop();
    seek(scrubber.valueAsNumber);
    onScrub(scrubber.valueAsNumber);
  };
  const scrubber = h("input", { type: "range", min: 0, step: 10, "aria-label": "Time", oninput });
  const toggle = h("button.round.primary", { onclick: () => (playing ? stop() : play()) });
  stop();

  // `partsMs` are the lengths of the keys. While it plays, an edit shows as the loop comes round.
  function show(shown, { partsMs, chosen, atMs = scrubber.valueAsNumber }) {
    content = shown;
    scrubber.max = partsMs.reduce((sum, ms) => sum + ms);
    const spans = partsMs.map((ms, index) => {
      const span = h(index === chosen ? "span.chosen" : "span");
      span.style.flexGrow = ms;
      return span;
    });
    fill(track, spans);
    if (!playing) seek(atMs);
  }
  const element = h(
    "div.player",
    canvas,
    h("div.transport", toggle, h("div.scrub", track, scrubber), reading),
  );
  return Object.assign(element, { show, play, stop });
}
