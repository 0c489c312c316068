// A sound's outline, and a button that plays it in this page.
import { fill, icon, svg } from "../lib/dom.js";
import * as speaker from "../lib/speaker.js";
import { iconButton } from "../parts/fields.js";

export function peaksOf(pcm, count) {
  const peaks = new Array(count).fill(0);
  for (let index = 0; index < pcm.length; index++) {
    const bar = Math.floor((index * count) / pcm.length);
    peaks[bar] = Math.max(peaks[bar], Math.abs(pcm[index]));
  }
  const loudest = Math.max(...peaks, 1);
  return peaks.map((peak) => peak / loudest);
}

// It is one unit wide and one high, so that marks can be laid over it as shares of its length.
export function waveform() {
  const outline = svg("path", {});
  const box = {
    class: "wave",
    viewBox: "0 0 1 1",
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  const show = (peaks) => {
    const width = 1 / peaks.length;
    const bar = (peak, index) => {
      const height = Math.max(0.92 * peak, 0.03);
      return `M${index * width} ${(1 - height) / 2}h${0.65 * width}v${height}h${-0.65 * width}z`;
    };
    outline.setAttribute("d", peaks.map(bar).join(""));
  };
  return Object.assign(svg("svg", box, outline), { show });
}

// `fetchWav` gives the file to play. A second press stops it.
export function playButton(label, fetchWav) {
  const element = iconButton("play", label, async () => {
    if (element.ariaPressed === "true") return speaker.hush();
    speaker.wake();
    const clip = await speaker.readWav(await fetchWav());
    showPlaying(true);
    speaker.play(...clip).then(() => showPlaying(false));
  });
  function showPlaying(isPlaying) {
    element.ariaPressed = isPlaying;
    fill(element, icon(isPlaying ? "stop" : "play"));
  }
  showPlaying(false);
  return element;
}
