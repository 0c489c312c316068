// How a mode looks. The robot tries each change on, just as it does for the Face page.
import { lookControls } from "../face/controls.js";
import { act, call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { equal } from "../lib/merge.js";
import { newestOnly } from "../lib/pacing.js";
import { known, listen, publish } from "../lib/store.js";
import { button, card } from "../parts/fields.js";
import { preview, previewStamp } from "../parts/preview.js";
import { following } from "./form.js";

const FIELDS = ["eyes", "mouth", "eye_color"];

const lookOf = (content) => Object.fromEntries(FIELDS.map((each) => [each, content[each] ?? null]));

// Keeps the robot's unsaved look for a mode in step with the draft of that mode.
export function tryingOn(currentDraft) {
  let worn = {};
  let { run } = known.looks;
  // A robot that restarts has forgotten what it was trying on, and the draft has not.
  listen("looks", (now) => {
    if (now.run !== run && currentDraft()) send(currentDraft().name, worn);
    run = now.run;
  });
  const send = newestOnly(async (name, look) =>
    publish("looks", await call("PUT", `looks/${name}`, look)),
  );
  function wear(look) {
    if (equal(look, worn)) return;
    worn = look;
    return send(currentDraft().name, look);
  }
  return {
    // Takes into the draft what the Face page has done meanwhile.
    adopt() {
      const draft = currentDraft();
      const look = known.looks.looks[draft.name] ?? {};
      for (const field of Object.keys(worn)) draft.content[field] = draft.saved[field];
      Object.assign(draft.content, look);
      worn = look;
    },
    follow() {
      const { content, saved } = currentDraft();
      const differs = ([field, value]) => !equal(value, saved[field] ?? null);
      return wear(Object.fromEntries(Object.entries(lookOf(content)).filter(differs)));
    },
    takeOff: () => wear({}),
  };
}

// The controls listen to the robot for good, so one set serves each mode that is opened.
let controls;
let onLook;

export function lookSection({ form, name }) {
  controls ??= lookControls((fields) => onLook(fields));
  onLook = (fields) => form.write({ ...form.read(), ...fields });
  following(controls, () => ({ ...lookOf(form.read()), theme: form.get("theme") }), controls.show);
  const watchLive = button("button", "See it on the live face", () =>
    act("mode", { name: name() }),
  );
  following(
    watchLive,
    () => known.state.mode === name(),
    (isOn) => {
      watchLive.hidden = isOn;
    },
  );
  const picture = h("div.look-preview");
  const stamp = () => [name(), previewStamp()];
  following(picture, stamp, () => fill(picture, preview("state", "idle", { mode: name() })));
  const themes = () => [["", "The usual"], ...known.library.themes.map((theme) => theme.name)];
  const theme = form.select("theme", "Theme", themes, {
    hint: "It shows once saved, unless you have picked one on the Face page.",
  });
  return card("Look", h("div.fields", picture, h("div.stack", theme, watchLive)), controls);
}
