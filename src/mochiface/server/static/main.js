import * as brain from "./brain.js";
import { connect } from "./live.js";
import * as speaker from "./speaker.js";

const $ = (id) => document.getElementById(id);
const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

const EVENTS = [
  { event: "wake_word" },
  { event: "speech_end" },
  { event: "reply_ready", text: "Here is my answer." },
  { event: "cancel" },
  { event: "positive_feedback" },
  { event: "negative_feedback" },
  { event: "fault", name: "test" },
  { event: "reset" },
  { event: "touched" },
  { event: "stroked" },
  { event: "shaken" },
];

const handlers = {
  async open() {
    $("timeline").replaceChildren();
    const get = async (path) => (await fetch(path)).json();
    const [modes, mode] = await Promise.all([get("/api/modes"), get("/api/mode")]);
    $("mode").replaceChildren(...modes.map(({ name }) => make("option", name)));
    $("mode").value = mode.name;
  },
  closed() {
    $("state").value = "connecting";
  },
  state(now) {
    $("state").value = now.state;
    $("caption").textContent = now.caption;
    $("mode").value = now.mode;
    $("speaker").checked = now.speaker;
    $("problems").replaceChildren(...[...now.faults, ...now.warnings].map((t) => make("li", t)));
  },
  trace({ kind, name, reason, text }) {
    $("timeline").prepend(make("li", `${kind} ${name} ${reason ?? text ?? ""}`));
    $("timeline").children[100]?.remove();
  },
  error: ({ detail }) => $("problems").append(make("li", detail)),
  brain: brain.show,
  sound: speaker.play,
  hush: speaker.hush,
};
const send = connect($("face"), (message) => handlers[message.type]?.(message));

for (const event of EVENTS) {
  const button = make("button", event.event.replaceAll("_", " "));
  button.onclick = () => send(event);
  $("events").append(button);
}
$("say").onsubmit = (submit) => {
  submit.preventDefault();
  send({ event: "say", text: submit.target.elements.text.value });
  submit.target.elements.text.value = "";
};
$("mode").onchange = () => send({ event: "mode", name: $("mode").value });
$("speaker").onchange = () => {
  speaker.wake();
  send({ type: "speaker", on: $("speaker").checked });
};
