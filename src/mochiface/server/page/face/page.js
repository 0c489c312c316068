// Face: the eye style, the gallery of expressions, and themes.
import { act } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known, watchOn } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { card, heading } from "../parts/fields.js";
import { preview, previewStamp, tile } from "../parts/preview.js";
import { trash } from "../parts/trash.js";
import { lookEditor } from "./look.js";
import { themes } from "./themes.js";

function gallery() {
  const tiles = h("div.tiles");
  const expression = ({ name, description }) => {
    const image = preview("expression", name, { mode: known.state.mode });
    return tile(image, spaced(name), () => act("express", { name, seconds: 4 }), {
      title: description,
    });
  };
  const show = () => fill(tiles, known.library.expressions.map(expression));
  watchOn("face", ["library", "settings", "state"], show, () => [previewStamp(), known.state.mode]);
  return card("Expressions", h("small", "Pick one, and the robot makes that face."), tiles);
}

export const page = () => [
  heading("Face", "Move a slider, and the robot tries it on at once."),
  lookEditor(),
  themes(),
  gallery(),
  trash("face", ["theme", "expression"]),
];
