// The chat box: ask the robot, in writing or aloud, or give it something to say.
import { act, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card } from "../parts/fields.js";
import { holdToTalk } from "./talk.js";

const MOST_BUBBLES = 60;

export function chat() {
  const log = h("div.chat", { role: "log", "aria-label": "The conversation", tabIndex: 0 });
  const add = (bubble) => {
    log.append(bubble);
    if (log.children.length > MOST_BUBBLES) log.firstChild.remove();
    log.scrollTop = log.scrollHeight;
    return bubble;
  };

  // `asking` gives the robot's answer, which for a recording also says what was heard.
  async function exchange(words, asking) {
    const question = add(h("p.bubble.mine", words));
    document.getElementById("reply")?.removeAttribute("id");
    const answer = add(h("p.bubble", { id: "reply", "aria-busy": true }));
    const { heard, reply, problem } = await asking.catch((error) => ({ problem: error.message }));
    if (heard) question.textContent = heard;
    answer.textContent = [reply, problem].filter(Boolean).join(" ");
    answer.classList.toggle("problem", !reply);
    answer.ariaBusy = null;
    if (!answer.textContent) answer.remove();
    log.scrollTop = log.scrollHeight;
    return Boolean(reply || !problem);
  }

  async function onsubmit(submit) {
    submit.preventDefault();
    const text = input.value;
    if (submit.submitter?.value === "say") {
      await act("say", { text });
      input.value = "";
      add(h("p.bubble", text));
      return;
    }
    input.value = "";
    if (!(await exchange(text, post("ask", { text })))) input.value ||= text;
  }

  const input = h("input.grow", {
    "aria-label": "A question, or something to say",
    placeholder: "Type here…",
    required: true,
    maxLength: 4000,
    autocomplete: "off",
  });
  const form = h(
    "form.row",
    { onsubmit },
    input,
    h("button.primary", { type: "submit" }, "Ask"),
    h("button", { type: "submit", value: "say", title: "The robot says these very words" }, "Say"),
  );
  return card("Talk", log, form, holdToTalk(exchange));
}
