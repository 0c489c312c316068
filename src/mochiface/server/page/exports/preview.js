// One animation at a time, drawn with the export's own options.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { counted, spaced } from "../lib/words.js";
import { selectField } from "../parts/fields.js";
import { lookStamp } from "../parts/preview.js";

export function exportPreview() {
  let shown;
  const image = h("img", { alt: "The export's preview", hidden: true });
  const [screen, note] = [h("div.export-screen", image), h("small")];
  image.onload = image.onerror = ({ type }) => {
    [image.hidden, screen.ariaBusy] = [type === "error", null];
  };
  function draw() {
    const { kind, order } = shown;
    const { only: _only, letters: _letters, ...drawing } = order;
    const query = new URLSearchParams({
      options: JSON.stringify(drawing),
      stamp: lookStamp(order.mode),
    });
    const src = `/api/exports/${kind}/previews/${picker.control.value}?${query}`;
    if (image.getAttribute("src") === src) return;
    [image.src, screen.ariaBusy] = [src, "true"];
    image.classList.toggle("round-screen", Boolean(order.round));
    image.classList.toggle("one-bit", !order.color);
  }
  const picker = selectField("Preview of", [], "", draw);

  // Throws the robot's refusal if it would not make such an export.
  async function show(kind, order) {
    const names = await post(`exports/${kind}/contents`, order);
    const chosen = names.includes(picker.control.value) ? picker.control.value : names[0];
    picker.offer(
      names.map((name) => [name, spaced(name)]),
      chosen,
    );
    shown = { kind, order };
    note.textContent = [
      `${counted(names.length, "animation")}.`,
      known.looks.looks[order.mode] && "They have the look that is being tried on.",
      order.fit && "They may lose detail, to fit.",
    ]
      .filter(Boolean)
      .join(" ");
    draw();
  }
  return Object.assign(h("div.stack.export-preview", screen, picker, note), { show });
}
