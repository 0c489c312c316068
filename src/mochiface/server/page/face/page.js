// Face: the eye style, the expressions and the themes, with an editor for each of the last two.
import { expressionEditor } from "../expressions/editor.js";
import { gallery } from "../expressions/gallery.js";
import { h } from "../lib/dom.js";
import { send } from "../lib/socket.js";
import { listen } from "../lib/store.js";
import { heading } from "../parts/fields.js";
import { overviewWith } from "../parts/overview.js";
import { trash } from "../parts/trash.js";
import { lookEditor } from "./look.js";
import { pictureEditor } from "./pictures.js";
import { themes } from "./themes.js";

const EDITORS = { expression: expressionEditor, theme: pictureEditor };

// Each is built when it is first opened.
function eitherEditor(onClose) {
  const [element, built] = [h("div"), {}];
  let opened;
  const open = (draft) => {
    built[draft.kind] ??= element.appendChild(EDITORS[draft.kind](onClose));
    opened = built[draft.kind];
    return opened.open(draft);
  };
  return Object.assign(element, { open, close: () => opened.close() });
}

export function page() {
  const { overview, editor, edit } = overviewWith(eitherEditor);
  overview.append(
    heading("Face", "Move a slider, and the robot tries it on at once."),
    lookEditor(),
    gallery(edit),
    themes(edit),
    trash("face", ["theme", "expression"]),
  );
  // A glance wakes the robot, so that there are eyes to style.
  listen("page", (name) => name === "face" && send({ event: "look_at" }));
  return [overview, editor];
}
