// Modes: a card for each, an editor, and zips in and out.
import { act, download, get } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { askNewName, Draft } from "../lib/draft.js";
import { known, watch, watchOn } from "../lib/store.js";
import { button, heading, iconButton } from "../parts/fields.js";
import { overviewWith } from "../parts/overview.js";
import { movingPreview, previewStamp } from "../parts/preview.js";
import { throwAway, trash } from "../parts/trash.js";
import { ownSet, withSetFirst } from "../sounds/sets.js";
import { modeEditor } from "./editor.js";
import { modeImport } from "./import.js";

async function saveZip(name) {
  const address = URL.createObjectURL(await get(`modes/${name}/zip`));
  download(address, `${name}.zip`);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

// A new mode is switched to at once, so that the live face and the other pages show it.
async function begin(name, content, edit) {
  const draft = new Draft("mode", { name, content: { ...content, name } });
  if (!(await draft.save())) return;
  await act("mode", { name: draft.name });
  edit(draft);
}

function modeCard({ name, description, origin, built_in }, edit) {
  // The copy gets a set of its own, so that what is recorded for it is not heard in the original.
  const duplicate = async () => {
    const copy = await askNewName("mode", `Duplicate ${name}`, `${name}_2`);
    if (!copy) return;
    const { content } = await Draft.open("mode", name);
    await begin(copy, content.sounds ? withSetFirst(content, ownSet({}, copy)) : content, edit);
  };
  const removal = built_in ? `Undo your changes to ${name}` : `Delete ${name}`;
  return h(
    "li.card.mode",
    h(
      "button.wear",
      {
        "data-mode": name,
        "aria-label": `Switch to ${name}`,
        onclick: () => act("mode", { name }),
      },
      movingPreview("state", "idle", { mode: name }),
      h(
        "span.row",
        h("b", name),
        origin === "yours" && h("span.badge", built_in ? "edited" : "yours"),
        h("span.badge.on"),
      ),
    ),
    h("p", { title: description }, h("span", description)),
    h(
      "div.row.tools",
      button(
        "button.quiet.edit",
        [icon("edit"), h("span", "Edit")],
        async () => edit(await Draft.open("mode", name)),
        { "aria-label": `Edit ${name}` },
      ),
      iconButton("copy", `Duplicate ${name}`, duplicate),
      iconButton("download", `Export ${name} as a zip`, () => saveZip(name)),
      origin === "yours" &&
        iconButton(built_in ? "undo" : "trash", removal, () => throwAway(`files/mode/${name}`)),
    ),
  );
}

export function page() {
  const cards = h("ul.modes");
  const { overview, editor, edit } = overviewWith(modeEditor);
  const create = async () => {
    const name = await askNewName("mode", "A new mode", "owl");
    if (name) await begin(name, {}, edit);
  };
  overview.append(
    heading(
      "Modes",
      "A whole personality in one click.",
      button("button", [icon("plus"), "New mode"], create),
    ),
    cards,
    modeImport(),
    trash("modes", ["mode", "preset", "glyph", "card"]),
  );
  const markCurrent = () => {
    for (const wear of cards.querySelectorAll(".wear")) {
      wear.ariaPressed = wear.dataset.mode === known.state.mode;
    }
  };
  const show = () => {
    fill(
      cards,
      known.library.modes.map((mode) => modeCard(mode, edit)),
    );
    markCurrent();
  };
  watchOn("modes", ["library", "settings"], show, previewStamp);
  watch("state", markCurrent);
  return [overview, editor];
}
