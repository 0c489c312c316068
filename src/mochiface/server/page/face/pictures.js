// The editor that assigns the pictures of an image theme to states and expressions.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { counted, spaced } from "../lib/words.js";
import { draftEditor, withoutUsual } from "../parts/editor.js";
import { card } from "../parts/fields.js";
import { pickPicture } from "../parts/picker.js";
import { tile } from "../parts/preview.js";

// What all else falls back to, so it always has a picture.
const NEUTRAL = "neutral";
const fileName = (file) => file.split("/").at(-1);

export function pictureEditor(onClose) {
  const editor = draftEditor({ page: "face", back: "Face", onClose, show });
  const [states, expressions, summary] = [h("div.tiles.roomy"), h("div.tiles.roomy"), h("small")];
  const images = () => editor.draft.content.images ?? {};
  const expressionOf = (state) =>
    editor.draft.content.states?.[state]?.expression ?? (state === "idle" ? NEUTRAL : state);
  const blank = (text) => h("span.preview.blank", text);

  function picture(file) {
    const path = file.split("/").map(encodeURIComponent).join("/");
    const src = `/api/themes/${editor.draft.name}/pictures/${path}?${known.library.revision}`;
    return h("img.preview.fitted", { alt: "", loading: "lazy", src });
  }
  async function assign(label, expression) {
    const files = await get(`themes/${editor.draft.name}/pictures`);
    const isUsed = (file) => Number(Object.values(images()).includes(file));
    const options = files
      .toSorted((one, other) => isUsed(one) - isUsed(other))
      .map((file) => ({ value: file, label: fileName(file), picture: picture(file) }));
    if (expression !== NEUTRAL) options.push({ value: "", label: "none", picture: blank("") });
    const file = await pickPicture(`A picture for ${label}`, options, images()[expression] ?? "");
    if (file === null) return;
    editor.edit({ images: withoutUsual({ ...images(), [expression]: file || undefined }, {}) });
  }
  function slot(name, expression, otherwise) {
    const [label, file] = [spaced(name), images()[expression]];
    const onclick = () => assign(label, expression);
    return tile(file ? picture(file) : blank(otherwise), label, onclick, {
      "aria-label": `${label}: ${file ? fileName(file) : "no picture"}`,
    });
  }
  function show() {
    const ofStates = known.vocabulary.states.map(expressionOf);
    const others = known.library.expressions.filter(({ name }) => !ofStates.includes(name));
    fill(
      states,
      known.vocabulary.states.map((state) => slot(state, expressionOf(state), "Same as idle")),
    );
    fill(
      expressions,
      others.map(({ name }) => slot(name, name, "No picture")),
    );
    const inUse = counted(new Set(Object.values(images())).size, "picture");
    summary.textContent = `Press a state to pick its picture. This theme uses ${inUse}.`;
  }
  const hint = h("small", "One with no picture leaves the state's picture on show.");
  return editor.layOut([
    editor.advice,
    card("States", summary, states),
    card("Expressions", hint, expressions),
  ]);
}
