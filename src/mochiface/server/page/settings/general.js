// The everyday settings. Each group has its own way to be tested.
import { act, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { card, choice, selectField, textField, toggle } from "../parts/fields.js";
import { note, section } from "./form.js";

const live = () => known.settings.values;

export const name = () =>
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

export const place = () =>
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
      if (!live().place.trim()) return note("plain", "It has no place, and so no weather.");
      const { latitude, longitude, temperature_c } = await post("settings/test/place");
      await post("events", { event: "scene", name: "weather" });
      const degrees =
        live().units === "celsius"
          ? `${Math.round(temperature_c)} °C`
          : `${Math.round(temperature_c * 1.8 + 32)} °F`;
      return note("ok", `It is ${degrees} at ${latitude.toFixed(2)}, ${longitude.toFixed(2)}.`);
    },
    { testsOnSave: true },
  );

export const units = () =>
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
      const { time, has_weather } = await post("settings/test/clock");
      if (!time) return note("warning", "The robot does not know the time yet.");
      await act("scene", { name: "clock", seconds: 3 });
      if (!live().place)
        return note("ok", "The face shows the time. Set a place to see the weather too.");
      if (!has_weather)
        return note("warning", "The face shows the time. There is no weather for your place yet.");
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
  // The setting has no room for its times while it is off, so this browser keeps them.
  const [lastStart, lastEnd] = (localStorage.getItem("quietHours") ?? "22:00-08:00").split("-");
  const from = textField("From", lastStart, change, { type: "time", required: true });
  const until = textField("Until", lastEnd, change, { type: "time", required: true });
  const show = (hours) => {
    isOn.show(hours);
    from.control.disabled = until.control.disabled = !hours;
    const [start, end] = [...hours.matchAll(/\d+:\d\d/g)].map(([time]) => time.padStart(5, "0"));
    if (!end) return;
    [from.control.value, until.control.value] = [start, end];
    localStorage.setItem("quietHours", `${start}-${end}`);
  };
  return Object.assign(h("div.stack", isOn, h("div.fields.narrow", from, until)), { show });
}

export const quietHours = () =>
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

const CAPTIONS = [
  ["unheard", "When it cannot be heard"],
  ["always", "Always"],
  ["never", "Never"],
];

function languageControl(set) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const options = known.settings.languages.map((code) => [code, names.of(code)]);
  options.sort(([, one], [, other]) => one.localeCompare(other));
  const hint = "Any but English needs a language model on a server.";
  const element = selectField("What it hears and speaks", options, "", set, hint);
  return Object.assign(element, { show: (code) => element.offer(options, code) });
}

export const words = () =>
  section("Language and captions", (bind) => [
    bind("language", languageControl),
    bind("captions", (set) => selectField("Show its words on the face", CAPTIONS, "", set)),
  ]);

export const startAgain = () =>
  card(
    "The welcome",
    h("p", h("a", { href: "#live/welcome" }, "Go through the first steps again")),
  );
