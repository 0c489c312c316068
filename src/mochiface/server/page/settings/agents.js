// The lines to paste, so that a long command or a coding agent can use the robot.
import { fill, h } from "../lib/dom.js";
import { card, choice, iconButton } from "../parts/fields.js";
import { toast } from "../parts/toasts.js";

const HOOKS = {
  "Claude Code": [
    "Put this in ~/.claude/settings.json.",
    "UserPromptSubmit PostToolUse PostToolUseFailure PermissionRequest Notification SubagentStop Stop StopFailure SessionEnd",
  ],
  Codex: [
    "Put this in ~/.codex/hooks.json, and then mark it as trusted with /hooks.",
    "UserPromptSubmit PostToolUse PermissionRequest Stop Interrupt SessionEnd",
  ],
  "Gemini CLI": [
    "Put this in ~/.gemini/settings.json.",
    "BeforeAgent AfterTool Notification AfterAgent SessionEnd",
  ],
};
const HOOK = '[{"hooks": [{"type": "command", "command": "mochiface hook"}]}]';

function lines(hint, text) {
  const code = h("pre", { tabIndex: 0, role: "group", "aria-label": hint }, text);
  async function copy() {
    getSelection().selectAllChildren(code);
    // Only a secure page has a clipboard.
    await navigator.clipboard?.writeText(text);
    toast(navigator.clipboard ? "Copied." : "It is selected, ready to be copied.");
  }
  return h("div.field", h("small", hint), h("div.lines", code, iconButton("copy", "Copy", copy)));
}

export function agentHooks() {
  const shown = h("div");
  function show(agent) {
    const [hint, events] = HOOKS[agent];
    const rows = events.split(" ").map((event) => `    "${event}": ${HOOK}`);
    fill(shown, lines(hint, `{\n  "hooks": {\n${rows.join(",\n")}\n  }\n}`));
  }
  const agents = Object.keys(HOOKS).map((agent) => [agent, agent]);
  show(agents[0][0]);
  return card(
    "Watch a coding agent",
    h("p", "The face shows when an agent on the robot's machine works, needs you or is done."),
    h("div", choice("Agent", agents, agents[0][0], show)),
    shown,
  );
}

export const agentServer = () =>
  card(
    "Let an agent use the robot",
    h("p", "It can speak, show notes, set timers and ask you things."),
    lines("For Claude Code:", "claude mcp add mochiface -- mochiface mcp"),
    lines(
      "In another agent's settings:",
      '{"mcpServers": {"mochiface": {"command": "mochiface", "args": ["mcp"]}}}',
    ),
    lines("Or by its address:", `${location.origin}/mcp`),
  );

export const longCommands = () =>
  card(
    "Watch a long command",
    lines(
      "The face is busy until it ends, and then glad or sorry.",
      "mochiface watch -- make test",
    ),
  );
