// A mode's voice: its name, pace, pitch and effect, with a button to hear it before saving.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as speaker from "../lib/speaker.js";
import { button, card, selectField, slider, textField } from "../parts/fields.js";

const SLIDERS = [
  ["pace", "Pace", { min: 0.7, max: 1.4, usual: 1 }],
  ["pitch", "Pitch", { min: -12, max: 12, usual: 0, step: 0.5 }],
  ["melody", "Melody", { min: 0, max: 2, usual: 1 }],
  ["size", "Size", { min: 0.75, max: 1.3, usual: 1 }],
  ["amount", "Amount of effect", { min: 0, max: 1, usual: 0.5 }],
];
const EFFECTS = [["", "None"], "metal", "buzz", "room", "chorus", "radio"];

export function voiceCard(content, changed) {
  const voice = typeof content.voice === "string" ? { name: content.voice } : { ...content.voice };
  const set = (field) => (value) => {
    if (value === "") delete voice[field];
    else voice[field] = value;
    content.voice = voice;
    changed();
  };
  const sliders = SLIDERS.map(([field, label, range]) => {
    const element = slider(label, range, set(field));
    element.show(voice[field]);
    return element;
  });
  const problem = h("small", { role: "status" });
  const hear = async () => {
    speaker.wake();
    fill(problem, "");
    try {
      speaker.play(...(await speaker.readWav(await post("brain/test/voice", { voice }))));
    } catch (error) {
      fill(problem, error.message);
    }
  };
  return card(
    "Voice",
    h(
      "div.fields",
      textField("Piper voice", voice.name, set("name"), { placeholder: "The usual" }),
      selectField("Effect", EFFECTS, voice.effect, set("effect")),
    ),
    ...sliders,
    h("div.row", button("button", "Hear it", hear), problem),
  );
}
