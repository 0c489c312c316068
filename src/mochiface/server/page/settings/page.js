// Settings: each group has its own way to be tested.
import { act, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { choice, heading, textField, toggle } from "../parts/fields.js";
import { boards } from "./boards.js";
import { hearing, languageModel, voice } from "./brain.js";
import { note, section } from "./form.js";
import { headCard } from "./head.js";
import { homeAssistant } from "./home_assistant.js";

const live = () => known.settings.values;

const name = () =>
  section(
    "Name",
    (bind) =>
      bind("name", (set) =>
        textField("What the robot is called", "", set, { required: true, maxLength: 40 }),
      ),
    async () => {
      await act("say", { text: `Hello. I am ${live().name}.`, feeling: "happy" });
      return note("ok", "The robot is introducing itself.");
    },
  );

const language = () =>
  section(
    "Language",
    (bind) =>
      bind("language", (set) =>
        textField("What it hears and speaks", "", set, {
          placeholder: "en",
          hint: "A code such as en, de or fr. Any but English needs a model server.",
        }),
      ),
    async () => {
      const { reply } = await post("brain/test/llm");
      return note("ok", `It says: ${reply}`);
    },
  );

const place = () =>
  section(
    "Place",
    (bind) =>
      bind("place", (set) =>
        textField("Town, for the weather", "", set, {
          placeholder: "Leeds, United Kingdom",
          hint: "Or a latitude and longitude. Weather data by Open-Meteo.com.",
        }),
      ),
    async () => {
      const { latitude, longitude, temperature_c } = await post("settings/test/place");
      await post("events", { event: "scene", name: "weather" });
      const degrees =
        live().units === "celsius"
          ? `${Math.round(temperature_c)} °C`
          : `${Math.round(temperature_c * 1.8 + 32)} °F`;
      return note("ok", `It is ${degrees} at ${latitude.toFixed(2)}, ${longitude.toFixed(2)}.`);
    },
  );

const units = () =>
  section(
    "Units",
    (bind) =>
      h(
        "div.row",
        bind("units", (set) =>
          choice(
            "Temperature",
            [
              ["celsius", "°C"],
              ["fahrenheit", "°F"],
            ],
            "",
            set,
          ),
        ),
        bind("clock_hours", (set) =>
          choice(
            "Clock",
            [
              [24, "24 hours"],
              [12, "12 hours"],
            ],
            "",
            set,
          ),
        ),
      ),
    async () => {
      const { time } = await post("settings/test/clock");
      if (!time) return note("warning", "The robot does not know the time yet.");
      await act("scene", { name: "clock", seconds: 3 });
      if (!live().place)
        return note("ok", "The face shows the time. Set a place to see the weather too.");
      setTimeout(() => post("events", { event: "scene", name: "weather" }), 3000);
      return note("ok", "The face shows the time, and then the weather.");
    },
  );

function hoursControl(set) {
  const change = () => {
    const [start, end] = [from, until].map(({ control }) => control.value);
    from.control.disabled = until.control.disabled = !isOn.control.checked;
    set(isOn.control.checked ? `${start}-${end}` : "");
  };
  const isOn = toggle("Make no sound unless asked", true, change);
  const from = textField("From", "22:00", change, { type: "time", required: true });
  const until = textField("Until", "08:00", change, { type: "time", required: true });
  const show = (hours) => {
    isOn.show(hours);
    from.control.disabled = until.control.disabled = !hours;
    const [start, end] = [...hours.matchAll(/\d+:\d\d/g)].map(([time]) => time.padStart(5, "0"));
    if (end) [from.control.value, until.control.value] = [start, end];
  };
  return Object.assign(h("div.stack", isOn, h("div.fields.narrow", from, until)), { show });
}

const quietHours = () =>
  section(
    "Quiet hours",
    (bind) => bind("quiet_hours", hoursControl),
    async () => {
      const { time, quiet } = await post("settings/test/clock");
      if (!time)
        return note("warning", "The robot does not know the time yet, so it is never quiet.");
      return note(
        "ok",
        `The robot's clock says ${time}, so it is ${quiet ? "" : "not "}keeping quiet.`,
      );
    },
  );

function bodiesControl(set) {
  const all = known.vocabulary.bodies;
  // One that is written with more than a name, such as serial:PORT, has no switch and stays.
  const others = () => live().bodies.filter((body) => !all.includes(body));
  const change = () =>
    set([...all.filter((_, index) => switches[index].control.checked), ...others()]);
  const switches = all.map((body) => toggle(body, false, change));
  const show = (bodies) => {
    for (const [index, body] of all.entries())
      switches[index].show(bodies.length ? bodies.includes(body) : body === "browser");
  };
  const hint = h("small", "Where the robot appears. A change takes effect when it next starts.");
  return Object.assign(h("div.stack", h("div.bodies", switches), hint), { show });
}

const bodies = () =>
  section(
    "Bodies",
    (bind) => bind("bodies", bodiesControl),
    async () => {
      const findings = await post("settings/test/bodies");
      return findings.map(({ verdict, subject, text, fix }) =>
        note(verdict, h("b", `${subject}: `), `${text} ${fix}`),
      );
    },
  );

export const page = () => [
  heading("Settings", "These stay the same in every mode."),
  h(
    "div.columns",
    h("div.stack", name(), language(), place(), units(), quietHours(), headCard(), homeAssistant()),
    h("div.stack", languageModel(), voice(), hearing(), bodies(), boards()),
  ),
];
