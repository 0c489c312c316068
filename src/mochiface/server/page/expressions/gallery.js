// Every expression, the user's own first, and the name of what the face is showing.
import { act, get } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { askNewName, Draft } from "../lib/draft.js";
import { newestOnly } from "../lib/pacing.js";
import { known, listen, watchOn } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { button, iconButton } from "../parts/fields.js";
import { preview, previewStamp, tile } from "../parts/preview.js";
import { deleteUnlessUsed } from "../parts/removal.js";
import { SHOWN_SECONDS } from "./editor.js";

// An expression that runs out gives no sign, so the page has to ask.
const ASK_EVERY_MS = 1000;

function expressionTile({ name, description, origin, built_in }, edit) {
  const image = preview("expression", name, { mode: known.state.mode });
  const express = () => act("express", { name, seconds: SHOWN_SECONDS });
  const removal = built_in ? `Undo your changes to ${name}` : `Delete ${name}`;
  return h(
    "div.editable",
    tile(image, spaced(name), express, { title: description, value: name }),
    iconButton("edit", `Edit ${name}`, async () => edit(await Draft.open("expression", name))),
    origin === "yours" &&
      iconButton(built_in ? "undo" : "trash", removal, () => deleteUnlessUsed("expression", name)),
  );
}

export function gallery(edit) {
  const [tiles, onShow] = [h("div.tiles.roomy"), h("b")];
  const follow = newestOnly(async () => {
    if (!tiles.offsetParent || document.hidden || !known.connected) return;
    const now = await get("showing").catch(() => null);
    if (!now) return;
    const isExpression = now.kind === "expression";
    onShow.textContent = spaced(isExpression ? now.name : `the ${now.kind} ${now.name}`);
    for (const each of tiles.querySelectorAll(".tile")) {
      each.ariaCurrent = isExpression && each.value === now.name ? "true" : null;
    }
  });
  function show() {
    const isOwn = ({ origin }) => Number(origin === "yours");
    const all = known.library.expressions.toSorted((one, other) => isOwn(other) - isOwn(one));
    fill(
      tiles,
      all.map((each) => expressionTile(each, edit)),
    );
    follow();
  }
  async function create() {
    const name = await askNewName("expression", "A new expression", "smug");
    if (name) edit(new Draft("expression", { name, content: { name, pose: {} } }));
  }
  watchOn("face", ["library", "settings", "state"], show, () => [previewStamp(), known.state.mode]);
  listen("trace", follow);
  setInterval(follow, ASK_EVERY_MS);
  return h(
    "section.card.stack",
    { "aria-label": "Expressions" },
    h(
      "div.row.wide",
      h("h2", "Expressions"),
      button("button", [icon("plus"), "New expression"], create),
    ),
    h("small", "Pick one, and the robot makes that face. On show: ", onShow),
    tiles,
  );
}
