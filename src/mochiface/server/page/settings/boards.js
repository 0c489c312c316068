// The card for xiaozhi boards: turning them on, pairing one, and each board's robot.
import { call, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { choose } from "../parts/dialogs.js";
import { button, card, field, selectField, textField, toggle } from "../parts/fields.js";
import { note } from "./form.js";

const LOOK_EVERY_MS = 1000;
const OBSTACLES = {
  no_brain: "Boards need the robot's brain. Start it without --no-brain.",
  loopback: "Only this machine can reach the robot. For a board to, start it with --host 0.0.0.0.",
  https: "A board will not trust the robot's own certificate. Start it without --https.",
};

function faceControls(id, look) {
  const keepBase = async () => {
    const [file] = input.files;
    try {
      await call("PUT", `devices/${id}/base`, file);
    } finally {
      input.value = "";
    }
    await look();
  };
  const send = async () => {
    const text = "The board downloads it and restarts, after your next conversation with it.";
    if (!(await choose("Put this mode's face on the board?", text, { send: "Send the face" })))
      return;
    await post(`devices/${id}/face`, { confirm: true });
    await look();
  };
  const input = h("input", { type: "file", accept: ".bin", onchange: keepBase });
  const hint = "Needed once, for its fonts and wake word. Keep a copy of your own.";
  const sending = button("button", "Send this mode's face", send);
  const waiting = note("warning", "The face is ready. Wake the board to finish.");
  const element = h(
    "details",
    h("summary", "Its face"),
    h("div.stack", field("The board's own assets.bin", input, hint), h("div", sending), waiting),
  );
  const show = (board) => {
    sending.disabled = !board.has_base;
    waiting.hidden = !board.face_waiting;
  };
  return Object.assign(element, { show });
}

function boardView({ id, mac, model }, look) {
  const change = (changes) => call("PUT", `devices/${id}`, changes).then(look);
  const remove = async () => {
    const text = "It is shut out, and its timers and memory are deleted.";
    if (await choose("Remove this board?", text, { remove: "Remove" }))
      await call("DELETE", `devices/${id}`).then(look);
  };
  const face = h("img.board-face", { alt: "", width: 96, height: 96 });
  const light = h("output.light");
  const onchange = ({ target }) => target.value.trim() && change({ name: target.value });
  const name = textField("Board's name", "", () => {}, { maxLength: 40, onchange });
  const mode = selectField("Board's mode", [], "", (chosen) => change({ mode: chosen }));
  const [talk, troubles, faces] = [h("ol.board-talk"), h("div"), faceControls(id, look)];
  const element = h(
    "li.board.stack",
    h("div.row", face, h("div.stack", light, h("small", `${model} ${mac}`))),
    h("div.fields", name, mode),
    talk,
    troubles,
    faces,
    h("div", button("button.quiet", "Remove this board", remove)),
  );
  const show = (board) => {
    light.value = board.connected ? `Connected, ${board.state}` : "Waiting to be woken";
    light.classList.toggle("off", !board.connected);
    face.src = `/api/devices/${id}/frame.png?size=192x192&color=true&at=${Date.now()}`;
    if (!name.contains(document.activeElement)) name.show(board.name);
    if (!mode.contains(document.activeElement))
      mode.offer(
        known.library.modes.map((each) => each.name),
        board.mode,
      );
    const speaker = (who) => (who === "you" ? "You" : board.name);
    const lines = board.conversation.slice(-6);
    fill(
      talk,
      lines.map(({ who, text }) => h("li", h("b", `${speaker(who)}: `), text)),
    );
    fill(
      troubles,
      board.warnings.map((text) => note("warning", text)),
    );
    faces.show(board);
  };
  return Object.assign(element, { show });
}

export function boards() {
  const views = new Map();
  const turn = async (on) => {
    const { version } = await get("settings");
    await call("PATCH", "settings", { changes: { "xiaozhi.enabled": on }, version });
    await look();
  };
  const pair = async (event) => {
    event.preventDefault();
    await post("devices/pair", { code: code.control.value });
    code.show("");
    await look();
  };
  const isOn = toggle("Let xiaozhi boards connect", false, turn);
  const code = textField("The code that the board shows", "", () => {}, {
    inputMode: "numeric",
    autocomplete: "off",
    required: true,
  });
  const [advice, list] = [h("div.stack"), h("ul.boards")];
  const pairing = h("button", { type: "submit" }, "Pair");
  const rest = h(
    "div.stack",
    { hidden: true },
    advice,
    h("form.stack", { onsubmit: pair }, code, h("div", pairing)),
    list,
  );
  const element = card("xiaozhi boards", isOn, rest);
  let advised;

  async function look() {
    const [{ enabled, addresses, obstacle }, paired] = await Promise.all(
      ["xiaozhi", "devices"].map(get),
    );
    isOn.show(enabled);
    rest.hidden = !enabled;
    if (advised !== `${obstacle} ${addresses}`) {
      advised = `${obstacle} ${addresses}`;
      const where =
        "On the board's Wi-Fi set-up page, under Advanced, give this as the OTA address:";
      const steps = [h("p", where), addresses.map((address) => h("code", address))];
      fill(advice, obstacle ? note("warning", OBSTACLES[obstacle]) : steps);
    }
    for (const [id, view] of views) {
      if (paired.some((board) => board.id === id)) continue;
      view.remove();
      views.delete(id);
    }
    for (const board of paired) {
      if (!views.has(board.id)) views.set(board.id, list.appendChild(boardView(board, look)));
      views.get(board.id).show(board);
    }
  }
  async function keepLooking() {
    const isOnShow = known.page === "settings" && !document.hidden;
    if (
      isOnShow &&
      (advised === undefined || known.settings.values["xiaozhi.enabled"] || !rest.hidden)
    )
      await look().catch(() => {});
    setTimeout(keepLooking, advised === undefined ? 100 : LOOK_EVERY_MS);
  }
  keepLooking();
  return element;
}
