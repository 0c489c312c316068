// The cuts of one recording, with the user's choices, which outlast cutting it again.
const SHORTEST_MS = 30;

const overlap = ([start, end], [from, to]) =>
  Math.max(0, Math.min(end, to) - Math.max(start, from));

export class Cuts {
  #found = [];
  #leftOut = [];
  // For starts and for ends: where an edge was found, and where it has been moved to.
  #moved = [new Map(), new Map()];

  take({ cuts, duration_ms }) {
    this.#found = cuts.map((cut) => [cut.start_ms, cut.end_ms]);
    this.durationMs = duration_ms;
  }

  get indexes() {
    return [...this.#found.keys()];
  }

  // [start, end] in milliseconds.
  span(index) {
    const found = this.#found[index];
    const moved = found.map((ms, side) => this.#moved[side].get(ms) ?? ms);
    return moved[0] < moved[1] ? moved : found;
  }

  isKept(index) {
    const span = this.#found[index];
    const unwanted = this.#leftOut.reduce((sum, other) => sum + overlap(span, other), 0);
    return 2 * unwanted <= span[1] - span[0];
  }

  keep(index, isKept) {
    const span = this.#found[index];
    this.#leftOut = this.#leftOut.filter((other) => !overlap(span, other));
    if (!isKept) this.#leftOut.push(span);
  }

  // `side` is 0 for the start and 1 for the end. An edge stops at its neighbours.
  move(index, side, ms) {
    const [start, end] = this.span(index);
    const before = index ? this.span(index - 1)[1] : 0;
    const after = index + 1 < this.#found.length ? this.span(index + 1)[0] : this.durationMs;
    const [least, most] = side ? [start + SHORTEST_MS, after] : [before, end - SHORTEST_MS];
    const place = Math.round(Math.min(Math.max(ms, least), most));
    this.#moved[side].set(this.#found[index][side], place);
  }

  get kept() {
    return this.indexes.filter((index) => this.isKept(index)).map((index) => this.span(index));
  }
}
