// Sliders and a colour that the running robot tries on, until they are saved into a mode.
import { act, call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { Draft } from "../lib/draft.js";
import { newestOnly } from "../lib/pacing.js";
import { known, listen, publish, same, watchOn } from "../lib/store.js";
import { button, card, slider } from "../parts/fields.js";
import { GROUPS, toFields, toNumbers } from "./style.js";

const SWATCHES = {
  Sky: "#9be8ff",
  Mint: "#8ff0c0",
  Lemon: "#ffe873",
  Amber: "#ffb347",
  Berry: "#ff8fb8",
  Lilac: "#c3a6ff",
  White: "#ffffff",
};

function colorPicker(onColor) {
  const oninput = () => onColor(input.value);
  const input = h("input", {
    type: "color",
    "aria-label": "Eye colour",
    title: "Any colour",
    oninput,
  });
  const swatches = Object.entries(SWATCHES).map(([name, value]) => {
    const swatch = h("button.swatch", {
      "aria-label": name,
      title: name,
      value,
      onclick: () => onColor(value),
    });
    swatch.style.background = value;
    return swatch;
  });
  const usual = h("button.chip", { value: "", onclick: () => onColor(null) }, "Usual");
  const show = (color) => {
    input.value = color || known.settings.live.eye_color || SWATCHES.Sky;
    for (const each of [usual, ...swatches]) each.ariaPressed = each.value === (color ?? "");
  };
  const any = h("label.row", input, h("small", "Any colour"));
  return Object.assign(
    h("fieldset", h("legend", "Colour"), h("div.row.chips", usual, swatches, any)),
    { show },
  );
}

export function lookEditor() {
  const ranges = known.vocabulary.style;
  let draft = null;
  let look = {};
  let sending = 0;

  const send = newestOnly(async (mode, worn) =>
    publish("looks", await call("PUT", `looks/${mode}`, worn)),
  );
  async function wear(worn, mode = draft.name) {
    const differs = ([field, value]) => !same(value, draft.saved[field] ?? null);
    look = Object.fromEntries(Object.entries(worn).filter(differs));
    show();
    sending += 1;
    await send(mode, look).finally(() => sending--);
  }
  const restyle = (name) => (value) =>
    wear({ ...look, ...toFields({ ...toNumbers(draft.content), [name]: value }, ranges) });

  function show() {
    draft.content = { ...draft.saved, ...look };
    const numbers = toNumbers(draft.content);
    for (const [name, each] of sliders) each.show(numbers[name]);
    color.show(draft.content.eye_color);
    const isWorn = Object.keys(look).length > 0;
    const others = Object.keys(known.looks.looks).filter((mode) => mode !== draft.name);
    const elsewhere = others.length ? ` Also not saved: ${others.join(", ")}.` : "";
    status.textContent = (isWorn ? "Trying this on. Not saved yet." : "As saved.") + elsewhere;
    element.firstChild.textContent = `Eye style of ${draft.name}`;
    save.disabled = revert.disabled = !isWorn;
    controls.disabled = false;
  }

  const follow = newestOnly(async () => {
    const { mode } = known.state;
    if (draft?.name === mode) await draft.catchUp();
    else draft = await Draft.open("mode", mode);
    if (sending) return;
    look = known.looks.looks[mode] ?? {};
    if (draft.isStale && !Object.keys(look).length) draft = await Draft.open("mode", mode);
    show();
  });

  async function keep(saving) {
    const [kept, mode] = [draft, draft.name];
    if (!(await saving())) return;
    if (kept.name !== mode) await act("mode", { name: kept.name });
    await wear({}, mode);
  }

  const sliders = new Map();
  const groups = Object.entries(GROUPS).map(([title, labels]) => {
    for (const [name, label] of Object.entries(labels))
      sliders.set(name, slider(label, ranges[name], restyle(name)));
    return h(
      "fieldset",
      h("legend", title),
      Object.keys(labels).map((name) => sliders.get(name)),
    );
  });
  const color = colorPicker((eye_color) => wear({ ...look, eye_color }));
  const status = h("small.grow", { role: "status" });
  const revert = button("button.quiet", "Revert", () => wear({}));
  const copy = button("button", "Save as a new mode", () => keep(() => draft.saveCopy()));
  const save = button("button.primary", "Save", () => keep(() => draft.save()));
  const controls = h(
    "fieldset.stack",
    { disabled: true },
    color,
    h("div.groups", groups),
    h("div.row.savebar", status, revert, copy, save),
  );

  const element = card("Eye style", controls);

  const summary = () => [known.state.mode, known.looks, known.library.revision];
  watchOn("face", ["state", "looks", "library"], follow, summary);
  // A robot that restarts has forgotten what it was trying on, and this page has not.
  let before = known.looks;
  listen("looks", (now) => {
    const lost = now.run === before.run ? {} : before.looks;
    before = now;
    for (const [mode, worn] of Object.entries(lost)) call("PUT", `looks/${mode}`, worn);
  });
  return element;
}
