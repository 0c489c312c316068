// A recording's outline with its cuts laid over it. Their edges move by pointer or by arrow key.
import { fill, h } from "../lib/dom.js";
import { clock } from "../lib/words.js";
import { waveform } from "./waveform.js";

const STEP_MS = 20;
const STEPS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};
const LEAST_REM_FOR_A_CUT = 5;

export function cutMarks(cuts, peaks, onMoved) {
  const [wave, marks] = [waveform(), h("div")];
  wave.classList.add("long");
  wave.show(peaks);
  const sheet = h("div.cut-sheet", wave, marks);
  const share = (ms) => `${(100 * ms) / cuts.durationMs}%`;

  function edge(index, side, place) {
    const moveTo = (ms) => {
      cuts.move(index, side, ms);
      place();
      onMoved(index);
    };
    return h("span.cut-edge", {
      role: "slider",
      tabIndex: 0,
      "aria-label": `${side ? "End" : "Start"} of cut ${index + 1}`,
      "aria-valuemin": 0,
      "aria-valuemax": cuts.durationMs,
      onpointerdown: ({ target, pointerId }) => target.setPointerCapture(pointerId),
      onpointermove: ({ target, pointerId, clientX }) => {
        const { left, width } = sheet.getBoundingClientRect();
        if (target.hasPointerCapture(pointerId))
          moveTo(((clientX - left) / width) * cuts.durationMs);
      },
      onkeydown: (press) => {
        if (!STEPS[press.key]) return;
        press.preventDefault();
        moveTo(cuts.span(index)[side] + STEP_MS * STEPS[press.key]);
      },
    });
  }
  function mark(index) {
    const place = () => {
      const span = cuts.span(index);
      Object.assign(element.style, { left: share(span[0]), width: share(span[1] - span[0]) });
      for (const [side, each] of edges.entries()) {
        [each.ariaValueNow, each.ariaValueText] = [span[side], clock(span[side])];
      }
    };
    const edges = [0, 1].map((side) => edge(index, side, place));
    const element = h("div.cut-mark", h("small", index + 1), edges);
    place();
    return element;
  }
  function show(isWhole) {
    const shown = isWhole ? [] : cuts.indexes.filter((index) => cuts.isKept(index));
    sheet.style.minWidth = `${isWhole ? 0 : LEAST_REM_FOR_A_CUT * cuts.indexes.length}rem`;
    fill(marks, shown.map(mark));
  }
  return Object.assign(h("div.cut-marks", sheet), { show });
}
