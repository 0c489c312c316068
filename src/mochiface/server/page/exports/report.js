// What an export holds, what to do with it, and which boards have room for it.
import { h } from "../lib/dom.js";
import { inWords } from "../lib/problems.js";
import { amount, counted } from "../lib/words.js";

const step = ({ text, code }) => h("li", text, code && h("pre", h("code", code)));

export function report({ file, download, report }, manualLink) {
  const { size_bytes, animations, partitions, steps } = report;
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
    warnings.map((each) => h("p.note.warning", inWords(each))),
    h("h3", "What to do next"),
    h("ol.next-steps", steps.map(step)),
    h("small", "These steps are in the download's README too. ", manualLink),
    partitions.length > 0 && [h("h3", "Room on a xiaozhi board"), h("ul", partitions.map(room))],
    notes.map((each) => h("small", inWords(each))),
  );
}
