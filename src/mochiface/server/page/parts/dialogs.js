// Questions that must be answered before going on. Each gives null if it is cancelled.
import { h } from "../lib/dom.js";
import { asName } from "../lib/words.js";
import { field } from "./fields.js";

function ask(title, body, choices, answer = (choice) => choice) {
  const buttons = Object.entries(choices).map(([value, label]) =>
    h("button", { type: "submit", value }, label),
  );
  buttons.at(-1).classList.add("primary");
  const cancel = h("button.quiet", { onclick: () => dialog.close() }, "Cancel");
  const form = h(
    "form.stack",
    { method: "dialog" },
    h("h2", title),
    body,
    h("div.row.end", cancel, buttons),
  );
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue ? answer(dialog.returnValue) : null);
    };
  });
}

// `choices` maps each answer to its button. The last is the main one.
export const choose = (title, text, choices) => ask(title, h("p", text), choices);

// `objection` says what is wrong with a name, if anything is.
export function askName(title, suggestion, objection = () => "") {
  const note = h("small", { "aria-live": "polite" });
  const oninput = () => {
    const name = asName(input.value);
    const problem = name ? objection(name) || "" : "Use some letters or digits.";
    input.setCustomValidity(problem);
    note.textContent = problem || (name === input.value ? "" : `It will be called ${name}.`);
  };
  const input = h("input", { value: suggestion, oninput, autocapitalize: "off" });
  oninput();
  const body = h("div.field", field("Name", input), note);
  const answer = ask(title, body, { ok: "OK" }, () => asName(input.value));
  input.select();
  return answer;
}
