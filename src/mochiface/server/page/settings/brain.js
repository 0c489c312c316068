// The settings of the language model, voice and hearing.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as speaker from "../lib/speaker.js";
import { known, watch } from "../lib/store.js";
import { note, section } from "./form.js";
import { serverControls, text } from "./servers.js";

const STANDINGS = {
  consent: ["which is waiting for your yes on the ", "Home page"],
  unavailable: ["which needs the voice extra"],
  failed: ["which could not be started"],
};

// A server is not asked until it is needed, so nothing is claimed of it.
function standing(kind) {
  const line = h("small", "This robot runs without its brain, so nothing uses these yet.");
  function show() {
    const { name, state } = known.brain?.faculties.find((each) => each.kind === kind) ?? {};
    if (!name) return;
    const [words, link] = STANDINGS[state] ?? [`which is ${state}`];
    if (state === "off") fill(line);
    else if (known.settings.values[`${kind}.url`]) fill(line, `Now set to ${name}.`);
    else fill(line, `Now: ${name}, ${words}`, link && h("a", { href: "#live" }, link), ".");
  }
  for (const topic of ["brain", "settings"]) watch(topic, show);
  return line;
}

export const languageModel = () =>
  section(
    "Language model",
    (bind) => [serverControls("llm", bind), standing("llm")],
    async () => {
      const { reply, seconds } = await post("brain/test/llm");
      return note("ok", `It answered in ${seconds} s: ${reply}`);
    },
  );

function voiceName(bind) {
  const element = bind("voice.name", text("Which of its voices", { placeholder: "The usual" }));
  bind.watch(() => {
    element.hidden = !bind.value("voice.url").startsWith("http");
  });
  return element;
}

export const voice = () =>
  section(
    "Voice",
    (bind) => [serverControls("voice", bind), voiceName(bind), standing("voice")],
    async () => {
      speaker.wake();
      speaker.play(...(await speaker.readWav(await post("brain/test/voice"))));
      return note("ok", "That is its voice, played on this device.");
    },
  );

export const hearing = () =>
  section("Hearing", (bind) => [
    serverControls("hearing", bind),
    standing("hearing"),
    h("small", "Try it with Hold to talk, on the Home page."),
  ]);
