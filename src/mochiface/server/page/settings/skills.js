// What the robot can do by itself, and the servers that lend it tools.
import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { follow, known, listen, publish, refreshQuietly, watch } from "../lib/store.js";
import { asName, counted, titled } from "../lib/words.js";
import { choose } from "../parts/dialogs.js";
import { button, card, iconButton, textField, toggle } from "../parts/fields.js";
import { clearMarks, markField, named } from "../parts/marks.js";
import { PLAIN } from "./servers.js";

const CHECK_MS = 2000;
const NO_BRAIN = "This robot runs without its brain, so it has none.";
const STATES = { ready: ["ok", "Connected"], failed: ["fault", "Failed"] };

async function change(changes) {
  const { version } = await get("settings");
  publish("settings", await call("PATCH", "settings", { changes, version }));
  await refreshQuietly("skills");
}

const described = (name, description) =>
  h("li", h("b", titled(name)), description && h("small", ` ${description}`));

export function skills() {
  const list = h("div.families", h("small", NO_BRAIN));
  let shown;
  watch("skills", ({ skills }) => {
    if (shown === JSON.stringify(skills)) return;
    shown = JSON.stringify(skills);
    const families = Map.groupBy(skills, (each) => each.family);
    const family = ([name, members]) =>
      h(
        "details",
        h("summary", titled(name), !members[0].built_in && [" ", h("span.badge", "yours")]),
        h(
          "ul",
          members.map((each) => h("li", h("small", each.description || titled(each.name)))),
        ),
      );
    fill(list, [...families].map(family));
  });
  return card("Skills", h("small", "It does these itself, with no language model."), list);
}

function serverRow({ name, state, problem, trusted, tools }) {
  const [verdict, word] = STATES[state] ?? ["plain", "Connecting"];
  async function remove() {
    const text = "Its address or command, and its keys, are taken out of the settings.";
    if (await choose(`Remove ${name}?`, text, { yes: "Remove" })) {
      await change({ [`mcp.${name}`]: null });
    }
  }
  const trust = (on) => change({ [`mcp.${name}.trusted`]: on });
  return h(
    "li.tool-server",
    h(
      "div.row",
      h("b", name),
      h(`span.badge.${verdict}`, word),
      h("span.grow"),
      iconButton("trash", `Remove ${name}`, remove),
    ),
    problem && h("p.note.fault", problem),
    tools.length > 0 &&
      h(
        "details",
        h("summary", counted(tools.length, "tool")),
        h(
          "ul",
          tools.map((each) => described(each.name, each.description)),
        ),
      ),
    toggle("Use its tools without asking first", trusted, trust),
  );
}

function adding() {
  const input = (label, more) => textField(label, "", () => {}, { ...PLAIN, ...more });
  const name = named("name", input("Server name", { required: true, placeholder: "home" }));
  const url = input("Its address", { required: true, placeholder: "http://pc:8123/api/mcp" });
  const key = input("Its key, if it has one", { type: "password", autocomplete: "new-password" });
  async function add() {
    if (!form.reportValidity()) return;
    clearMarks(form);
    const chosen = asName(name.control.value);
    if (!chosen || known.skills.servers.some((each) => each.name === chosen)) {
      const reason = chosen ? "There is already a server of that name." : "Use some letters.";
      markField(form, { field: "name", reason });
      return;
    }
    const entries = Object.entries({ url, key }).map(([part, field]) => {
      named(`mcp.${chosen}.${part}`, field);
      return [field.dataset.field, field.control.value || null];
    });
    await change(Object.fromEntries(entries));
    form.reset();
  }
  const form = h(
    "form.stack",
    { "aria-label": "Add a tool server", onsubmit: () => false },
    name,
    url,
    key,
    h("small", "A server that is a program to start can be added only in settings.toml."),
    h("div.row.end", button("button.primary", "Add", add, { type: "submit" })),
  );
  return h("details", { hidden: true }, h("summary", "Add a server"), form);
}

export function toolServers() {
  const [list, about, add] = [h("ul.stack"), h("small", NO_BRAIN), adding()];
  watch("skills", ({ servers, has_capable_model }) => {
    fill(list, servers.map(serverRow));
    add.hidden = false;
    about.textContent = has_capable_model
      ? "MCP servers lend the language model their tools, such as your lights."
      : "MCP servers lend their tools only to a language model on a server. Choose one under Brain.";
  });
  // The socket has no news of a server that connects or fails.
  const isOnShow = () => known.page === "settings" && known.section === "skills";
  const check = () => known.brain && known.connected && isOnShow() && refreshQuietly("skills");
  if (known.brain) follow("skills");
  listen("section", check);
  setInterval(check, CHECK_MS);
  return card("Tool servers", about, list, add);
}
