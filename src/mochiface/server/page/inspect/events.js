// A button for every sense, and for the events that move the state machine.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { card } from "../parts/fields.js";

const MOVES = [
  { event: "wake_word" },
  { event: "speech_end" },
  { event: "reply_ready", text: "Here is my answer." },
  { event: "cancel" },
  { event: "positive_feedback" },
  { event: "negative_feedback" },
  { event: "sleep" },
  { event: "fault", name: "test" },
];

function chips(events) {
  const chip = (event) =>
    h("button.chip", { onclick: () => post("events", event) }, spaced(event.event));
  return h("div.row.chips", events.map(chip));
}

export const eventButtons = () =>
  card(
    "Senses",
    chips(known.vocabulary.senses.map((event) => ({ event }))),
    h("h3", "Other events"),
    chips(MOVES),
  );
