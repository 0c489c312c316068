// How a mode speaks: in a voice that can be heard before it is saved, or in sounds.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { equal } from "../lib/merge.js";
import * as speaker from "../lib/speaker.js";
import { known } from "../lib/store.js";
import { spaced, titled } from "../lib/words.js";
import { button, card, choice, selectField, textField } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { soundOptions } from "../sounds/sets.js";
import { Form, following } from "./form.js";
import { soundButton } from "./reaction_sound.js";

const WAYS = [
  ["words", "In words"],
  ["sounds", "In sounds"],
];
const SHORT_SOUNDS = /\b(beep|chirp|mew|motor)$/;
const SPEECH_LABELS = { default: "Ordinary words", name: "Its own name" };

function likelySpeech(mode) {
  const sounds = soundOptions(mode).slice(1);
  return sounds.find((sound) => SHORT_SOUNDS.test(sound)) ?? sounds[0];
}

function voiceFields(mode) {
  const read = () => {
    const voice = mode.get("voice");
    return typeof voice === "string" ? { name: voice } : (voice ?? {});
  };
  const form = new Form(
    read,
    (voice) => mode.set("voice", equal(voice, {}) ? null : voice),
    "voice",
  );
  const schema = known.vocabulary.voice;
  const slider = (field, label, step) => {
    const { minimum: min, maximum: max, default: usual } = schema[field];
    return form.slider(field, label, { min, max, usual, step });
  };
  const effects = [
    ["", "None"],
    ...schema.effect.anyOf[0].enum.map((each) => [each, titled(each)]),
  ];
  const amount = slider("amount", "Strength");
  const effect = h(
    "div.stack",
    form.select("effect", "Effect", () => effects),
    amount,
  );
  following(
    effect,
    () => !form.get("effect"),
    (isPlain) => {
      amount.hidden = isPlain;
    },
  );

  const problem = h("p.note.warning", { role: "status", hidden: true });
  const words = textField("Words to try", "", () => {}, {
    placeholder: "Hello. This is my voice.",
    maxLength: 300,
    onkeydown: ({ key }) => key === "Enter" && hear.click(),
  });
  const hear = button("button.primary", "Hear it", async () => {
    speaker.wake();
    problem.hidden = true;
    try {
      const trial = { voice: read(), text: words.control.value.trim() || undefined };
      speaker.play(...(await speaker.readWav(await post("brain/test/voice", trial))));
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    }
  });
  const piper = form.text("name", "Piper voice", {
    placeholder: "The usual",
    hint: "Such as en_GB-alan-medium. You are asked before it is downloaded.",
    autocapitalize: "off",
  });
  return h(
    "div.stack",
    h("div.row.trial", words, hear),
    problem,
    h(
      "div.groups",
      slider("pace", "Pace"),
      slider("pitch", "Pitch", 0.5),
      slider("melody", "Melody"),
      slider("size", "Size"),
    ),
    h("div.fields", effect, piper),
  );
}

function speechFields(form) {
  const rows = h("div.fields");
  const keys = () => Object.keys({ ...SPEECH_LABELS, ...form.get("speech") });
  const row = (key) => {
    const label = SPEECH_LABELS[key] ?? `When ${spaced(key)}`;
    const options = () => soundOptions(form.read()).slice(key === "default" ? 1 : 0);
    const play = soundButton(form, `Play the sound for “${label}”`, () =>
      form.get(["speech", key]),
    );
    return h("div.row.trial", form.select(["speech", key], label, options), play);
  };
  following(rows, keys, (all) => fill(rows, all.map(row)));
  const more = selectField("Add a sound for a feeling", [], "", (feeling) =>
    form.set(["speech", feeling], form.get(["speech", "default"])),
  );
  const feelings = () =>
    known.library.expressions.flatMap(({ name }) =>
      keys().includes(name) ? [] : [[name, spaced(name)]],
    );
  following(more, feelings, (all) => more.offer([["", "Choose a feeling…"], ...all], ""));
  const note = h("small", "The sounds last about as long as the words, which stay as the caption.");
  return named("speech", h("div.stack", note, rows, more));
}

export function voiceSection({ form }) {
  const [inWords, inSounds] = [voiceFields(form), speechFields(form)];
  let putAside = null;
  const way = choice("How it speaks", WAYS, "words", (chosen) => {
    putAside = form.get("speech") ?? putAside ?? { default: likelySpeech(form.read()) };
    form.set("speech", chosen === "sounds" ? putAside : null);
  });
  const isWordless = () => Object.keys(form.get("speech") ?? {}).length > 0;
  following(way, isWordless, (isInSounds) => {
    way.show(isInSounds ? "sounds" : "words");
    [inWords.hidden, inSounds.hidden] = [isInSounds, !isInSounds];
  });
  return card("Voice", h("div", way), inWords, inSounds);
}
