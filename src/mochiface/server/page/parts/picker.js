// A dialog in which one picture is picked from many.
import { h, icon } from "../lib/dom.js";
import { tile } from "./preview.js";

// Each option is {value, label, picture}. Gives the value, or null if the dialog is cancelled.
export function pickPicture(title, options, current) {
  let picked = null;
  const choice = ({ value, label, picture }) => {
    const pick = () => {
      picked = value;
      dialog.close();
    };
    return tile(picture, label, pick, { "aria-pressed": value === current });
  };
  const cancel = { "aria-label": "Cancel", onclick: () => dialog.close() };
  const dialog = h(
    "dialog.picker",
    { "aria-label": title },
    h("div.row", h("h2.grow", title), h("button.round.quiet", cancel, icon("close"))),
    h("div.tiles", options.map(choice)),
  );
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(picked);
    };
  });
}
