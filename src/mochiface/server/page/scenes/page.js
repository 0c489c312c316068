// Scenes: the little loops that the robot plays when it is left alone.
import { act } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { askNewName, Draft } from "../lib/draft.js";
import { known, watchOn } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { button, heading, iconButton } from "../parts/fields.js";
import { overviewWith } from "../parts/overview.js";
import { movingPreview, previewStamp } from "../parts/preview.js";
import { deleteUnlessUsed } from "../parts/removal.js";
import { trash } from "../parts/trash.js";
import { sceneEditor } from "./editor.js";
import { closed } from "./keys.js";

const GLANCE = [
  { hold_ms: 900 },
  { hold_ms: 140 },
  { x: 8, turn: 0.6, hold_ms: 700 },
  { x: 8, turn: 0.6, hold_ms: 220 },
];

function sceneCard({ name, description, origin, built_in }, edit) {
  const duplicate = async () => {
    const copy = await askNewName("scene", `Duplicate ${name}`, `${name}_2`);
    if (!copy) return;
    const { content } = await Draft.open("scene", name);
    edit(new Draft("scene", { name: copy, content: { ...content, name: copy } }));
  };
  const removal = built_in ? `Undo your changes to ${name}` : `Delete ${name}`;
  return h(
    "li.card.mode",
    h(
      "button.wear",
      {
        "aria-label": `Perform ${name}`,
        title: "Have the robot perform it",
        onclick: () => act("scene", { name }),
      },
      movingPreview("scene", name, { mode: known.state.mode }),
      h(
        "span.row",
        h("b", spaced(name)),
        origin === "yours" && h("span.badge", built_in ? "edited" : "yours"),
      ),
    ),
    h("p", description),
    h(
      "div.row.tools",
      iconButton("edit", `Edit ${name}`, async () => edit(await Draft.open("scene", name))),
      iconButton("copy", `Duplicate ${name}`, duplicate),
      origin === "yours" &&
        iconButton(built_in ? "undo" : "trash", removal, () => deleteUnlessUsed("scene", name)),
    ),
  );
}

export function page() {
  const cards = h("ul.modes");
  const { overview, editor, edit } = overviewWith(sceneEditor);
  const create = async () => {
    const name = await askNewName("scene", "A new scene", "glance");
    if (name) edit(new Draft("scene", { name, content: { name, keys: closed(GLANCE) } }));
  };
  overview.append(
    heading(
      "Scenes",
      "What the robot gets up to when it is left alone.",
      button("button", [icon("plus"), "New scene"], create),
    ),
    cards,
    trash("scenes", ["scene"]),
  );
  const show = () =>
    fill(
      cards,
      known.library.scenes.map((scene) => sceneCard(scene, edit)),
    );
  watchOn("scenes", ["library", "settings", "state"], show, () => [
    previewStamp(),
    known.state.mode,
  ]);
  return [overview, editor];
}
