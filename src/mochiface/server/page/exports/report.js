// What an export holds, and which boards have room for it.
import { h } from "../lib/dom.js";
import { inWords } from "../lib/problems.js";
import { amount, counted } from "../lib/words.js";

export function report({ file, download, report }) {
  const { size_bytes, animations, partitions } = report;
  const { notes, warnings } = report.described;
  const room = ({ board, partition_bytes, fits }) =>
    h(
      "li.room",
      h("span", board),
      h("progress", {
        max: partition_bytes,
        value: size_bytes,
        "aria-hidden": true,
        className: fits ? "" : "over",
      }),
      h("small", `${fits ? "Fits" : "Too big for"} its ${amount(partition_bytes)}`),
    );
  const holds = animations.length ? `${counted(animations.length, "animation")}, ` : "";
  return h(
    "section.card.stack",
    { "aria-label": "The export" },
    h(
      "div.row.wide",
      h("h2", h("a", { href: download, download: file }, file)),
      h("small", `${holds}${amount(size_bytes)} of flash`),
    ),
    partitions.length > 0 && h("ul", partitions.map(room)),
    warnings.map((each) => h("p.note.warning", inWords(each))),
    notes.map((each) => h("small", inWords(each))),
  );
}
