// The state machine, drawn from the robot's own table, with the current state and its exits lit.
import { fill, h, svg } from "../lib/dom.js";
import { known, watch } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { card } from "../parts/fields.js";

const [WIDTH, HEIGHT] = [400, 250];
const [HALF_WIDTH, HALF_HEIGHT] = [46, 16];

function places(states) {
  const place = (turn) => [WIDTH / 2 + 152 * Math.sin(turn), 130 - 110 * Math.cos(turn)];
  return Object.fromEntries(
    states.map((state, i) => [state, place((2 * Math.PI * i) / states.length)]),
  );
}

// Where a line from a state's middle towards a point leaves its pill.
function rim([x, y], [towardX, towardY]) {
  const [dx, dy] = [towardX - x, towardY - y];
  const share = ((dx / (HALF_WIDTH + 6)) ** 4 + (dy / (HALF_HEIGHT + 6)) ** 4) ** -0.25;
  return [x + dx * share, y + dy * share];
}

function arrow(start, end, isLit) {
  // Each bows to its own side, so that the way back does not lie on top of it.
  const bow = [0, 1].map(
    (i) => (start[i] + end[i]) / 2 + (end[1 - i] - start[1 - i]) * (i ? -0.09 : 0.09),
  );
  const [from, to] = [rim(start, bow), rim(end, bow)];
  const heading = (Math.atan2(to[1] - bow[1], to[0] - bow[0]) * 180) / Math.PI;
  return svg(
    "g",
    { class: isLit ? "arrow lit" : "arrow" },
    svg("path", { d: `M${from} Q${bow} ${to}` }),
    svg("path", { d: "M-6 -4L0 0L-6 4", transform: `translate(${to}) rotate(${heading})` }),
  );
}

function pill(state, [x, y], isLit) {
  const box = { x: -HALF_WIDTH, y: -HALF_HEIGHT, width: 2 * HALF_WIDTH, height: 2 * HALF_HEIGHT };
  return svg(
    "g",
    { class: isLit ? "node lit" : "node", "data-state": state, transform: `translate(${x} ${y})` },
    svg("rect", { ...box, rx: HALF_HEIGHT }),
    svg("text", { y: 5 }, state),
  );
}

function routes(transitions) {
  const found = new Map();
  for (const { from, to, event } of transitions.filter(({ from, to }) => from !== to)) {
    const key = `${from} ${to}`;
    found.set(key, { from, to, events: [...(found.get(key)?.events ?? []), spaced(event)] });
  }
  return [...found.values()];
}

export function diagram() {
  const { states, transitions } = known.vocabulary;
  const [at, all] = [places(states), routes(transitions)];
  const picture = svg("svg", { id: "diagram", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  const exits = h("ul.exits", { "aria-label": "Ways out of this state" });
  let shown;
  watch("state", ({ state }) => {
    if (state === shown) return;
    shown = state;
    const leaving = all.filter(({ from }) => from === state);
    picture.setAttribute("aria-label", `The states: ${states.join(", ")}. Now in ${state}.`);
    fill(
      picture,
      all
        .filter(({ from }) => from !== state)
        .map(({ from, to }) => arrow(at[from], at[to], false)),
      leaving.map(({ from, to }) => arrow(at[from], at[to], true)),
      states.map((each) => pill(each, at[each], each === state)),
    );
    fill(
      exits,
      leaving.map(({ to, events }) => h("li", `${events.join(", ")} → `, h("b", to))),
    );
  });
  return card("State", picture, exits);
}
