// Open faults, with their reset, and the robot's warnings.
import { act } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { inWords } from "../lib/problems.js";
import { known, watch } from "../lib/store.js";
import { button, iconButton } from "../parts/fields.js";

const faultNote = (faults) =>
  h(
    "li.note.fault.row",
    h("span.grow", h("b", "Open faults: "), faults.join(", ")),
    button("button", "Reset", () => act("reset")),
  );

export function troubles() {
  const list = h("ul.findings", { id: "problems", "aria-live": "polite" });
  // A warning can stand for as long as the robot runs. Dismissed, it stays away until it recurs.
  let dismissed = [];
  let shown;
  function warningNote(problem) {
    const dismiss = () => {
      dismissed.push(problem.detail);
      show();
    };
    return h(
      "li.note.warning.dismissible",
      h("span", inWords(problem)),
      iconButton("close", "Dismiss this warning", dismiss),
    );
  }
  function show() {
    const { faults, warnings, problems } = known.state;
    const told = known.page === "live" ? (known.conversation ?? []).map(({ text }) => text) : [];
    dismissed = dismissed.filter((warning) => warnings.includes(warning));
    // What the conversation says already is not said twice.
    const fresh = problems.filter(({ detail }) => ![...dismissed, ...told].includes(detail));
    if (shown === JSON.stringify([faults, fresh])) return;
    shown = JSON.stringify([faults, fresh]);
    fill(list, faults.length > 0 && faultNote(faults), fresh.map(warningNote));
  }
  for (const topic of ["state", "page", "conversation"]) watch(topic, () => known.state && show());
  return list;
}
