// Settings, in a few groups. The address names the group, as in #settings/brain.
import { h } from "../lib/dom.js";
import { known, watch } from "../lib/store.js";
import { heading } from "../parts/fields.js";
import { agentHooks, agentServer, longCommands } from "./agents.js";
import { boards } from "./boards.js";
import { bodies, spareScreen } from "./bodies.js";
import { hearing, languageModel, voice } from "./brain.js";
import { name, place, quietHours, startAgain, units, words } from "./general.js";
import { headCard } from "./head.js";
import { homeAssistant } from "./home_assistant.js";
import { skills, toolServers } from "./skills.js";

// Each group's title, and the cards of its two columns.
const GROUPS = {
  general: ["General", [name, place, units], [words, quietHours, startAgain]],
  brain: ["Brain", [languageModel], [voice, hearing]],
  skills: ["Skills", [skills], [toolServers]],
  devices: ["Devices", [bodies, spareScreen, boards], [homeAssistant, headCard]],
  agents: ["Agents", [agentHooks], [agentServer, longCommands]],
};

export function page() {
  const groups = Object.entries(GROUPS).map(([key, [title, ...columns]]) => ({
    key,
    columns,
    link: h("a", { href: `#settings/${key}` }, title),
    element: h("div.columns", { hidden: true }),
  }));
  const column = (cards) =>
    h(
      "div.stack",
      cards.map((make) => make()),
    );
  function show() {
    if (known.page !== "settings") return;
    const chosen = groups.find(({ key }) => key === known.section) ?? groups[0];
    // A group is built once and then only hidden, so that moving about loses no edit.
    if (!chosen.element.children.length) chosen.element.append(...chosen.columns.map(column));
    for (const group of groups) {
      group.element.hidden = group !== chosen;
      group.link.ariaCurrent = group === chosen ? "true" : null;
    }
  }
  for (const topic of ["page", "section"]) watch(topic, show);
  const links = groups.map(({ link }) => link);
  return [
    heading("Settings", "These stay the same in every mode."),
    h("nav.setting-groups", { "aria-label": "Groups of settings" }, links),
    groups.map(({ element }) => element),
  ];
}
