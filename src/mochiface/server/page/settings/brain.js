// The settings of the language model, voice and hearing. The page can store a key, but never read one.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import * as speaker from "../lib/speaker.js";
import { known, watch } from "../lib/store.js";
import { textField } from "../parts/fields.js";
import { note, section } from "./form.js";

const PLAIN = { autocapitalize: "off", autocomplete: "off", spellcheck: false };
const STANDINGS = {
  consent: "waiting for your yes on the Live page",
  unavailable: "which needs the voice extra",
};
const text = (label, more) => (set) => textField(label, "", set, { ...PLAIN, ...more });

function keyControl(set) {
  const more = { ...PLAIN, type: "password", autocomplete: "new-password", hint: " " };
  const element = textField("Key", "", (key) => set(key || undefined), more);
  const forget = h(
    "button.chip",
    {
      onclick: () => {
        set(null);
        describe(null);
      },
    },
    "Remove the stored key",
  );
  let isMoved = false;
  function describe(key) {
    const isStored = known.settings.has_key;
    const willGo = isStored && !key && (key === null || isMoved);
    element.control.placeholder = isStored && !willGo ? "Stored" : "None";
    element.querySelector("small").textContent = willGo
      ? "Saving removes the stored key. A key never follows a change of address."
      : "Kept on the robot, and never shown again.";
    forget.hidden = !isStored || willGo;
  }
  const show = (key, valueOfSetting) => {
    element.control.value = key ?? "";
    isMoved = valueOfSetting("llm.url").trim() !== known.settings.values["llm.url"];
    describe(key);
  };
  element.append(h("div", forget));
  return Object.assign(element, { show });
}

function standing(kind) {
  const line = h("small", "This robot runs without its brain, so nothing uses these yet.");
  watch("brain", ({ faculties }) => {
    const { name, state } = faculties.find((faculty) => faculty.kind === kind) ?? {};
    const word = STANDINGS[state] ?? state;
    line.textContent = name ? `Now: ${name}, ${word}.` : "";
  });
  return line;
}

export const languageModel = () =>
  section(
    "Language model",
    (bind) => [
      bind(
        "llm.url",
        text("Server address", {
          placeholder: "http://localhost:11434/v1",
          hint: "Leave it empty to think on the robot itself.",
        }),
      ),
      h(
        "div.fields.narrow",
        bind("llm.model", text("Model", { placeholder: "The usual" })),
        bind("llm.key", keyControl),
      ),
      standing("llm"),
    ],
    async () => {
      const { reply, seconds } = await post("brain/test/llm");
      return note("ok", `It answered in ${seconds} s: ${reply}`);
    },
  );

export const voice = () =>
  section(
    "Voice",
    (bind) => [
      h(
        "div.fields.narrow",
        bind("voice.model", text("Piper voice", { placeholder: "The mode's own" })),
        bind("voice.url", text("Wyoming server", { placeholder: "None" })),
      ),
      standing("voice"),
    ],
    async () => {
      speaker.wake();
      speaker.play(...(await speaker.readWav(await post("brain/test/voice"))));
      return note("ok", "That is its voice, played on this device.");
    },
  );

export const hearing = () =>
  section("Hearing", (bind) => [
    bind(
      "hearing.url",
      text("Wyoming server", {
        placeholder: "tcp://localhost:10300",
        hint: "Try it with Hold to talk, on the Live page.",
      }),
    ),
    standing("hearing"),
  ]);
