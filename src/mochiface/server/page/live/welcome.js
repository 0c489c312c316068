// The first run: a few short steps, each of which can be skipped. It blocks nothing.
import { soundHere } from "../companion/sound.js";
import { act, call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { follow, known, publish, watch } from "../lib/store.js";
import { button, textField } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { preview, tile } from "../parts/preview.js";
import { absences, consentForm, isDeaf, putOffDownload } from "./brain.js";
import { microphoneSwitches } from "./listening.js";

const portrait = (mode) => preview("state", "idle", { mode });
const myName = () => known.settings.live.name;

// A step gives its title and body. It may add what to `save`, or `actions` in place of Next.
function name() {
  const input = textField("Name", myName(), () => {}, { maxLength: 40, autocomplete: "off" });
  // The next step's pictures take a moment to draw, so they are begun now.
  for (const { name } of known.library.modes) portrait(name).loading = "eager";
  const save = () => {
    const chosen = input.control.value.trim();
    return chosen && chosen !== myName() && act("settings", { name: chosen });
  };
  return { title: "Hello! What will you call me?", body: named("name", input), save };
}

function mode() {
  const tiles = known.library.modes.map(({ name, description }) =>
    tile(portrait(name), name, () => act("mode", { name }), {
      title: description,
      value: name,
    }),
  );
  const about = h("small");
  watch("state", (state) => {
    for (const each of tiles) each.ariaPressed = String(each.value === state.mode);
    about.textContent = tiles.find(({ value }) => value === state.mode)?.title ?? "";
  });
  return { title: "Who shall I be?", body: [h("div.mode-tiles", tiles), about] };
}

function sound() {
  const play = () => act("play", { name: "mochi/hello" });
  const hint = "If you hear nothing, or the robot has no speaker, let this device play its sound.";
  return {
    title: "Can you hear me?",
    body: [h("div", button("button", "Play a sound", play)), h("small", hint), soundHere()],
  };
}

function brain(next) {
  const title = "How shall I think?";
  if (known.brain.consent) {
    const form = consentForm(next);
    const onclick = () => {
      putOffDownload();
      return next();
    };
    return { title, body: form, actions: [h("button.quiet", { onclick }, "Not now"), form.yes] };
  }
  const link = h("a", { href: "#settings/brain" }, "Settings");
  const allWell = h("li", "That has been chosen already. You can change it in ", link, ".");
  return { title, body: h("ul", absences(known.brain) ?? allWell) };
}

const microphone = () => ({
  title: "May I listen for you?",
  body: [
    h("p", "The microphone stays closed until you turn one of these on. You can always type."),
    microphoneSwitches(),
  ],
});

const steps = () =>
  [
    name,
    mode,
    sound,
    known.brain && brain,
    known.brain && !isDeaf(known.brain) && microphone,
  ].filter(Boolean);

export function welcome() {
  const element = h("form.card.stack.welcome", { "aria-label": "Welcome", hidden: true });
  async function end() {
    await call("DELETE", "welcome");
    if (known.section === "welcome") location.hash = "live";
    publish("welcome", { is_due: false });
  }
  function show(index, moveFocus) {
    const all = steps();
    if (index >= all.length) return end();
    const next = () => show(index + 1, true);
    const { title, body, save, actions } = all[index](next);
    const isLast = index === all.length - 1;
    element.onsubmit = async (submit) => {
      submit.preventDefault();
      if (actions) return;
      await save?.();
      await next();
    };
    const heading = h("h2", { tabIndex: -1 }, title);
    element.replaceChildren();
    fill(
      element,
      h(
        "div.row.wide",
        h("small", `Step ${index + 1} of ${all.length}`),
        button("button.chip.quiet", "Skip all this", end),
      ),
      heading,
      body,
      h(
        "div.row.end",
        index > 0 && h("button.quiet", { onclick: () => show(index - 1, true) }, "Back"),
        save && h("button.quiet", { onclick: next }, "Skip"),
        actions ?? h("button.primary", { type: "submit" }, isLast ? "Done" : "Next"),
      ),
    );
    return moveFocus && heading.focus();
  }
  function check() {
    const isAskedFor = known.page === "live" && known.section === "welcome";
    const isDue = Boolean(known.welcome?.is_due || isAskedFor);
    if (isDue && element.hidden) show(0, false);
    element.hidden = !isDue;
    publish("isWelcoming", isDue);
  }
  for (const topic of ["welcome", "section", "page"]) watch(topic, check);
  follow("welcome");
  return element;
}
