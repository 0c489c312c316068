// The controls that choose where a model runs: a ready choice, its address, model and key.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { counted } from "../lib/words.js";
import { button, selectField, textField } from "../parts/fields.js";
import { markField } from "../parts/marks.js";
import { binder } from "./form.js";

const [ROBOT, NOTHING, OTHER] = ["On the robot itself", "Nowhere: do without", "Another server"];
const OPENAI = { OpenAI: "https://api.openai.com/v1" };
const GROQ = { Groq: "https://api.groq.com/openai/v1" };
const SERVICES = {
  llm: {
    Ollama: "http://localhost:11434/v1",
    "LM Studio": "http://localhost:1234/v1",
    "llama.cpp": "http://localhost:8080/v1",
    Anthropic: "https://api.anthropic.com/v1",
    "Google Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    ...GROQ,
    Mistral: "https://api.mistral.ai/v1",
    ...OPENAI,
    OpenRouter: "https://openrouter.ai/api/v1",
  },
  voice: { "Piper, by Wyoming": "tcp://localhost:10200", ...OPENAI },
  hearing: { "Whisper, by Wyoming": "tcp://localhost:10300", ...GROQ, ...OPENAI },
};
// Its list of models is not part of its OpenAI-compatible API.
const UNLISTED = "Anthropic";
const SENT = { llm: "Your questions", voice: "The words that it says", hearing: "Your recordings" };

export const PLAIN = { autocapitalize: "off", autocomplete: "off", spellcheck: false };
export const text = (label, more) => (set) => textField(label, "", set, { ...PLAIN, ...more });

function serverOf(url) {
  const parts = URL.canParse(url) && new URL(url);
  return parts ? `${parts.protocol}//${parts.host}` : "";
}

// The page can store a key, but never read one.
function keyControl(kind, set) {
  const more = { ...PLAIN, type: "password", autocomplete: "new-password", hint: " " };
  const element = textField("Key", "", (key) => set(key || undefined), more);
  const onclick = () => {
    set(null);
    describe(null);
  };
  const forget = h("button.chip", { onclick }, "Remove the stored key");
  let isMoved = false;
  function describe(key) {
    const isStored = known.settings.stored_keys.includes(`${kind}.key`);
    const willGo = isStored && !key && (key === null || isMoved);
    element.control.placeholder = isStored && !willGo ? "Stored" : "None";
    element.querySelector("small").textContent = willGo
      ? "Saving removes the stored key. A key never follows a move to another server."
      : "Kept on the robot, and never shown again.";
    forget.hidden = !isStored || willGo;
  }
  const show = (key, valueOfSetting) => {
    element.control.value = key ?? "";
    const url = valueOfSetting(`${kind}.url`);
    isMoved = serverOf(url) !== serverOf(known.settings.values[`${kind}.url`]);
    describe(key);
  };
  element.append(h("div", forget));
  return Object.assign(element, { show });
}

// Asks for the models only when the button is pressed, since that may reach another's server.
function modelList(kind, bind) {
  const picker = selectField("Its models", [], "", (model) =>
    bind.set({ [`${kind}.model`]: model }),
  );
  const news = h("small", { "aria-live": "polite" });
  async function list() {
    const [url, key] = ["url", "key"].map((name) => bind.value(`${kind}.${name}`));
    try {
      const models = await post("settings/models", { kind, url, key: key === null ? "" : key });
      picker.offer([["", "Choose one"], ...models], "");
      picker.hidden = !models.length;
      news.textContent = `It has ${counted(models.length, "model")}.`;
    } catch (error) {
      if (!error.isRefusal) throw error;
      news.textContent = markField(element.parentElement, error.problem) ? "" : error.message;
    }
  }
  const row = h("div.row", button("button.chip", "List the models", list), news);
  const element = h("div.stack", row, picker);
  let listedFor;
  function show(url) {
    if (url === listedFor) return;
    [listedFor, picker.hidden] = [url, true];
    fill(news);
  }
  return Object.assign(element, { show });
}

// `bind` is a settings form's. With `serverOnly`, the robot itself is not on offer.
export function serverControls(kind, bind, serverOnly = false) {
  const [services, name] = [SERVICES[kind], (part) => `${kind}.${part}`];
  let isOther = false;
  function choose(chosen) {
    isOther = chosen === OTHER;
    const url = services[chosen] ?? "";
    const isSaved = url && url === known.settings.values[name("url")];
    const model = chosen === NOTHING ? "none" : isSaved ? known.settings.values[name("model")] : "";
    bind.set({ [name("url")]: url, [name("model")]: model, [name("key")]: undefined });
  }
  const options = [!serverOnly && ROBOT, ...Object.keys(services), OTHER, !serverOnly && NOTHING];
  const where = selectField("Where it runs", options.filter(Boolean), "", choose, " ");
  const example = Object.values(services)[0];
  const url = bind(name("url"), text("Server address", { placeholder: example }));
  const model = bind(name("model"), text("Model", { placeholder: "The usual" }));
  const key = bind(name("key"), (set) => keyControl(kind, set));
  const list = modelList(kind, bind);
  bind.watch(() => {
    const address = bind.value(name("url")).trim();
    const service = Object.keys(services).find((each) => services[each] === address);
    const isTyping = document.activeElement === url.control;
    const isServer = Boolean(address) || isOther || isTyping || serverOnly;
    const isOff = !isServer && bind.value(name("model")) === "none";
    const isWyoming = address.startsWith("tcp:");
    where.show(service ?? (isServer ? OTHER : isOff ? NOTHING : ROBOT));
    const isHosted = service && address.startsWith("https:");
    where.querySelector("small").textContent = isHosted
      ? `${SENT[kind]} go to ${service}, which may charge for them.`
      : service
        ? "“localhost” is the robot's own machine. For another, put its name in the address."
        : "";
    [url.hidden, key.hidden, model.hidden] = [!isServer, !isServer || isWyoming, isOff];
    list.hidden = isOff || isWyoming || service === UNLISTED || (isServer && !address);
    model.control.placeholder =
      isServer && kind === "llm" ? "The server's name for it" : "The usual";
    list.show(address);
  });
  return [where, url, key, model, list];
}

// The same controls outside a settings form, for the first choice of a brain.
export function serverChoice() {
  const values = { "llm.url": SERVICES.llm.Ollama, "llm.model": "" };
  const bind = binder(
    (name) => values[name],
    (name, value) => Object.assign(values, { [name]: value }),
  );
  const element = h("div.stack", serverControls("llm", bind, true));
  bind.show();
  const chosen = (part) => [part, values[`llm.${part}`] ?? ""];
  return Object.assign(element, {
    values: () => Object.fromEntries(["url", "model", "key"].map(chosen)),
  });
}
