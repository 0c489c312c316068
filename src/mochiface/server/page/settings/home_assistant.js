// The card for the link to Home Assistant: its switches, its key, and whether it is connected.
import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { choose } from "../parts/dialogs.js";
import { button, selectField, textField, toggle } from "../parts/fields.js";
import { note, section } from "./form.js";

const ANSWERERS = [
  ["robot", "The robot"],
  ["home_assistant", "Home Assistant"],
];

function keyControl() {
  const shown = h("div.stack");
  function show({ key }) {
    const field = textField("Encryption key", key, () => {}, {
      readOnly: true,
      hint: "Paste this into Home Assistant when it asks.",
    });
    fill(shown, field);
    field.control.select();
  }
  async function renew() {
    const text = "Home Assistant is shut out until you give it the new key.";
    const answer = await choose("Make a new key?", text, { keep: "Keep this one", new: "New key" });
    if (answer === "new") show(await post("home-assistant/key/renew"));
  }
  const reveal = async () => show(await post("home-assistant/key"));
  const buttons = [button("button", "Show the key", reveal), button("button", "New key", renew)];
  return h("div.stack", h("div.row", buttons), shown);
}

// A link that has just been turned on takes a moment to start.
async function settled() {
  for (let tries = 0; ; tries++) {
    const link = await get("home-assistant");
    if (!link.enabled || link.port || link.problem || tries === 40) return link;
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

async function test() {
  const { enabled, host, port, connected, problem } = await settled();
  if (!enabled) return note("ok", "The link is off.");
  if (!port) return note("fault", problem ?? "The link has not started yet.");
  if (connected) return note("ok", "Home Assistant is connected.");
  if (/^(127\.|localhost$|\[?::1\]?$)/.test(host))
    return note(
      "warning",
      `Only this machine can reach the link, at port ${port}. `,
      "For Home Assistant to find it, start the robot with --host 0.0.0.0.",
    );
  return note("warning", `Waiting at port ${port}. Add the robot in Home Assistant, as ESPHome.`);
}

export const homeAssistant = () =>
  section(
    "Home Assistant",
    (bind) => {
      const flag = (name, label) =>
        bind(`home_assistant.${name}`, (set) => toggle(label, false, set));
      return h(
        "div.stack",
        flag("enabled", "Appear in Home Assistant"),
        bind("home_assistant.answers", (set) => selectField("Who answers", ANSWERERS, "", set)),
        flag("may_open_microphone", "It may open the microphone"),
        flag("announces_in_quiet_hours", "Its announcements sound in quiet hours"),
        keyControl(),
      );
    },
    test,
  );
