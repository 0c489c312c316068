// The controls for a mode's look. They keep nothing and save nothing, so any page can hold them.
import { act } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { known, listen } from "../lib/store.js";
import { withoutUsual } from "../parts/editor.js";
import { button, slider } from "../parts/fields.js";
import { colorPicker } from "./colors.js";
import { PARTS, partControls } from "./pupils.js";
import { GROUPS, toFields, toNumbers } from "./style.js";

const EYE_COLORS = {
  Sky: "#9be8ff",
  Mint: "#8ff0c0",
  Lemon: "#ffe873",
  Amber: "#ffb347",
  Berry: "#ff8fb8",
  Lilac: "#c3a6ff",
  White: "#ffffff",
};

// Give `show` a mode's content. `onLook` gets what changed: {eyes, mouth} or {eye_color}. A field
// that is as usual is null.
export function lookControls(onLook) {
  const ranges = known.vocabulary.style;
  let content = null;

  function restyle(numbers, parts) {
    const { eyes, mouth } = toFields({ ...toNumbers(content), ...numbers }, ranges);
    const { pupil, highlight } = { ...content.eyes, ...parts };
    const whole = withoutUsual({ ...eyes, pupil, highlight }, { pupil: null, highlight: null });
    return change({ eyes: Object.keys(whole).length ? whole : null, mouth });
  }
  function change(fields) {
    show({ ...content, ...fields });
    return onLook(fields);
  }
  function show(shown) {
    content = shown;
    const numbers = toNumbers(content);
    for (const [name, each] of sliders) each.show(numbers[name]);
    for (const [name, each] of parts) each.show(content.eyes?.[name]);
    color.show(
      content.eye_color,
      known.settings.live.eye_color || content.usual_eye_color || undefined,
    );
    const worn = known.settings.live.theme || content.theme || "default";
    const isHidden = known.library.themes.find(({ name }) => name === worn)?.shows_eyes === false;
    why.textContent = `The theme ${worn} is on, and shows its own pictures in place of these eyes.`;
    hidden.hidden = !isHidden;
    controls.disabled = isHidden;
  }

  const sliders = new Map();
  const groups = Object.entries(GROUPS).map(([title, labels]) => {
    for (const [name, label] of Object.entries(labels)) {
      sliders.set(
        name,
        slider(label, ranges[name], (value) => restyle({ [name]: value })),
      );
    }
    return h(
      "fieldset",
      h("legend", title),
      Object.keys(labels).map((name) => sliders.get(name)),
    );
  });
  const parts = new Map(
    Object.entries(PARTS).map(([name, part]) => [
      name,
      partControls(part, (value) => restyle({}, { [name]: value })),
    ]),
  );
  const color = colorPicker("Eye colour", { swatches: EYE_COLORS, usual: "Usual" }, (eye_color) =>
    change({ eye_color }),
  );
  const why = h("span.grow");
  const wearDrawn = button("button", "Use the drawn face", () =>
    act("settings", { theme: "default" }),
  );
  const hidden = h("div.note.warning.row", { hidden: true }, why, wearDrawn);
  const controls = h(
    "fieldset.stack",
    { disabled: true },
    color,
    h("div.groups", [...parts.values()], groups),
  );
  for (const topic of ["settings", "library"]) listen(topic, () => content && show(content));
  return Object.assign(h("div.stack", hidden, controls), { show });
}
