// The conversation, which the robot keeps for every page, and the box to add to it.
import { stopButton } from "../companion/stop.js";
import { act, call, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { inWords } from "../lib/problems.js";
import { follow, known, same, watch } from "../lib/store.js";
import { button } from "../parts/fields.js";
import { holdToTalk } from "./talk.js";

// Words that end in an ellipsis are put in the box, to be finished.
const QUESTIONS = [
  "What can you do?",
  "Set a timer for 2 minutes",
  "Be a cat",
  "Flip a coin",
  "Remember that…",
];
const WITHOUT_BRAIN = {
  "Say hello": ["say", { text: "Hello!", feeling: "happy" }],
  Wink: ["express", { name: "winking" }],
  "Show the time": ["scene", { name: "clock", seconds: 5 }],
};

function bubble({ who, text, is_cut, problem }) {
  const speaker = { user: "You", robot: known.settings.live.name }[who];
  return h(
    `p.bubble.${who}`,
    { "data-speaker": speaker },
    problem ? inWords(problem) : text,
    is_cut && h("small", "… (cut short)"),
  );
}

function log() {
  const element = h("div.chat", { role: "log", "aria-label": "The conversation", tabIndex: 0 });
  const dots = h("div.bubble.robot.dots", { "aria-hidden": true }, "• • •");
  const shown = new Map();
  const toEnd = () => element.scrollTo(0, element.scrollHeight);
  // Only what has changed is touched, so that a screen reader reads only that.
  function show() {
    const lines = known.conversation ?? [];
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 60;
    const isAsked = lines.at(-1)?.who === "user" && !shown.has(lines.at(-1).id);
    dots.remove();
    for (const [id, { node }] of shown) {
      if (!lines.some((line) => line.id === id) && shown.delete(id)) node.remove();
    }
    for (const line of lines) {
      const old = shown.get(line.id);
      if (same(old?.line, line)) continue;
      const node = bubble(line);
      if (old) old.node.replaceWith(node);
      else element.append(node);
      shown.set(line.id, { line, node });
    }
    if (known.connected && known.state.state === "thinking") element.append(dots);
    if (isAtEnd || isAsked) toEnd();
  }
  for (const topic of ["conversation", "state", "connected"]) watch(topic, show);
  new ResizeObserver(toEnd).observe(element);
  return element;
}

function thingsToTry(input) {
  const element = h("div.row.chips.ideas", { role: "group", "aria-label": "Things to try" });
  const chip = (text, onclick) => h("button.chip", { onclick }, text);
  function ask(text) {
    if (!text.endsWith("…")) return post("ask", { text });
    input.value = `${text.slice(0, -1)} `;
    return input.focus();
  }
  const actions = Object.entries(WITHOUT_BRAIN);
  fill(
    element,
    actions.map(([text, event]) => chip(text, () => act(...event))),
  );
  let hasBrain = false;
  watch("brain", () => {
    if (hasBrain) return;
    hasBrain = true;
    fill(
      element,
      QUESTIONS.map((text) => chip(text, () => ask(text))),
    );
  });
  return element;
}

export function chat() {
  async function onsubmit(submit) {
    submit.preventDefault();
    const text = input.value;
    input.value = "";
    try {
      await (submit.submitter?.value === "say" ? act("say", { text }) : post("ask", { text }));
    } catch (error) {
      // It never became part of the conversation, so it is given back.
      input.value ||= text;
      throw error;
    }
  }
  const input = h("input.grow", {
    "aria-label": "A question, or something to say",
    required: true,
    maxLength: 4000,
    autocomplete: "off",
    enterKeyHint: "send",
  });
  watch("settings", ({ live }) => {
    input.placeholder = `Talk to ${live.name}…`;
  });
  const say = { type: "submit", value: "say", title: "The robot says these very words" };
  const form = h(
    "form.row.composer",
    { onsubmit },
    input,
    h("button.primary", { type: "submit" }, "Ask"),
    h("button", say, "Say"),
  );
  const clear = button("button.chip.quiet", "Clear", () => call("DELETE", "conversation"), {
    "aria-label": "Clear the conversation",
  });
  clear.hidden = true;
  watch("conversation", (lines) => {
    clear.hidden = !lines.length;
  });
  follow("conversation");
  return h(
    "section.card.stack.talking",
    { "aria-label": "Talk" },
    h("div.row", h("h2.grow", "Talk"), stopButton(), clear),
    log(),
    thingsToTry(input),
    form,
    holdToTalk(),
  );
}
