// The page's own words for a problem, which the robot gives as {code, field, reason, values}.
import { either } from "./words.js";

export const MODEL_TITLES = {
  llm: "language model",
  voice: "voice",
  hearing: "hearing",
  understanding: "understanding",
};
const REMEDIES = {
  only: "choose fewer under “Animations”",
  size: "lower “Screen size”",
  fps: "lower “Frames a second”",
  gif: "turn on “As GIFs”",
  no_gif: "turn off “As GIFs”",
  no_sounds: "turn off “With its sounds”",
};

const WORDS = {
  required: () => "This cannot be left empty.",
  not_a_number: () => "This must be a number.",
  not_whole: () => "This must be a whole number.",
  too_low: ({ limit, inclusive }) => `This must be ${inclusive ? "at least" : "over"} ${limit}.`,
  too_high: ({ limit, inclusive }) => `This must be ${inclusive ? "at most" : "under"} ${limit}.`,
  too_long: ({ limit }) => `This is too long. The limit is ${limit}.`,
  too_large: ({ remedies }, reason) =>
    `${reason} You could ${either(remedies.map((each) => REMEDIES[each] ?? each))}.`,
  detail_lowered: ({ fps, colors, glow }) =>
    `To fit, the faces were made at ${fps} frames a second` +
    (colors ? `, in ${colors} colours, with ${glow ? "the" : "no"} glow.` : "."),
  needs_download: ({ kind }) =>
    `I have no ${MODEL_TITLES[kind]} yet. Agree to its download on the Home page, or give me a server in Settings.`,
  needs_extra: ({ kind }) =>
    `I have no ${MODEL_TITLES[kind]}. Install the voice extra, or give me a server in Settings.`,
  too_little_memory: (_, reason) => `${reason} Choose a smaller one, or a server, in Settings.`,
  turned_off: ({ kind }) => `I have no ${MODEL_TITLES[kind]}. It is turned off in Settings.`,
};

export const inWords = ({ code, values, reason, detail }) =>
  WORDS[code]?.(values, reason) ?? reason ?? detail;
