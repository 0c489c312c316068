// What the robot keeps for its owner: timers, notes on its face, and memories.
import { act, call, robotNow } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { follow, known, listen, refreshQuietly, same, watch } from "../lib/store.js";
import { titled } from "../lib/words.js";
import { choose } from "../parts/dialogs.js";
import { card, iconButton } from "../parts/fields.js";

const CHECK_MS = 3000;
// A countdown and an answer put notes on the face, and are on this page already.
const LISTED_ALREADY = /^(timer-.*|answer)$/;
const STATUSES = { working: "Working", waiting: "Waiting for you", done: "Done", failed: "Failed" };

const isOnShow = () => known.page === "live" && known.connected && !document.hidden;

// The socket has no news of these, since another robot or a program may change their files.
function keepChecked(topic) {
  let isFollowed = false;
  const check = () => isFollowed && isOnShow() && refreshQuietly(topic);
  watch("brain", () => {
    if (!isFollowed) follow(topic);
    isFollowed = true;
  });
  for (const news of ["conversation", "page"]) listen(news, check);
  setInterval(check, CHECK_MS);
}

async function remove(topic, id) {
  await call("DELETE", `${topic}/${encodeURIComponent(id)}`).finally(() => refreshQuietly(topic));
}

const row = (title, detail, removal) =>
  h("li.kept-row", h("div.grow", h("span", title), detail), removal);

function timeLeft(due) {
  const left = Math.max(0, Math.ceil((new Date(due) - robotNow()) / 1000));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)} left`;
}

// By the robot's own clock, which is the one that it speaks of.
function whenDue({ kind, due, repeat, paused }) {
  if (kind === "timer") return paused ? "Paused" : timeLeft(due);
  const date = new Date(`${due.slice(0, 19)}Z`);
  const hourCycle = known.settings.live.clock_hours === 12 ? "h12" : "h23";
  const format = (options) => date.toLocaleString("en-GB", { timeZone: "UTC", ...options });
  const days = repeat.length === 7 ? "Every day" : repeat.map((day) => titled(day.slice(0, 3)));
  const day = repeat.length ? [days].flat().join(", ") : format({ dateStyle: "medium" });
  return `${day} at ${format({ hour: "numeric", minute: "2-digit", hourCycle })}`;
}

function timerRow(timer) {
  const title = timer.label ? titled(timer.label) : titled(timer.kind);
  const when = Object.assign(h("small.when", whenDue(timer)), { timer });
  const label = `Cancel the ${timer.kind} ${timer.label}`.trim();
  return row(
    title,
    when,
    iconButton("close", label, () => remove("timers", timer.id)),
  );
}

function noteRow({ id, text, icon, status, progress }) {
  const title = text || titled(icon ?? "note");
  if (id.startsWith("ringing-")) {
    const stop = h("button.chip", { onclick: () => act("cancel") }, "Stop ringing");
    return row(title, null, stop);
  }
  const bar = Number.isFinite(progress) && h("progress", { value: progress, "aria-label": title });
  return row(
    title,
    [status && h("small", STATUSES[status]), bar],
    iconButton("close", `Take down the note ${title}`, () => act("hide", { id })),
  );
}

export function timersAndNotes() {
  const list = h("ul");
  const none = h("small", "None just now. Ask for a timer, an alarm or a reminder.");
  const element = card("Timers and notes", list, none);
  let shown;
  function show() {
    const timers = known.timers ?? [];
    const notes = known.state.notes.filter(({ id }) => !LISTED_ALREADY.test(id));
    element.hidden = !known.brain && !notes.length;
    const now = [
      timers.map((each) => ({ ...each, due: each.paused || each.due.slice(0, 19) })),
      notes,
    ];
    if (same(shown, now)) return;
    shown = now;
    fill(list, timers.map(timerRow), notes.map(noteRow));
    none.hidden = list.children.length > 0;
    list.hidden = !none.hidden;
  }
  for (const topic of ["timers", "state", "brain"]) watch(topic, show);
  setInterval(() => {
    for (const when of list.querySelectorAll(".when")) when.textContent = whenDue(when.timer);
  }, 1000);
  keepChecked("timers");
  return element;
}

function memoryRow({ id, text }) {
  async function forget() {
    const question = `“${text}” goes for good, and the conversation is cleared with it.`;
    if (await choose("Forget this?", question, { forget: "Forget" })) await remove("memory", id);
  }
  return row(text, null, iconButton("trash", `Forget: ${text}`, forget));
}

export function memory() {
  const list = h("ul", { hidden: true });
  const none = h("small", "Nothing yet. It remembers only what you ask it to.");
  const element = Object.assign(card("What it remembers", list, none), { hidden: true });
  watch("memory", (memories) => {
    fill(list, memories.map(memoryRow));
    [element.hidden, list.hidden, none.hidden] = [false, !memories.length, memories.length > 0];
  });
  keepChecked("memory");
  return element;
}
