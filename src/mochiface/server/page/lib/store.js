// What the page knows of the robot, by topic. The socket says when to fetch a topic again.
import { get } from "./api.js";
import { newestOnly } from "./pacing.js";

export const known = {};
const listeners = {};

export function listen(topic, listener) {
  listeners[topic] = [...(listeners[topic] ?? []), listener];
}

// Hears the topic now, if it is known, and whenever it changes.
export function watch(topic, listener) {
  listen(topic, listener);
  if (topic in known) listener(known[topic]);
}

export function tell(topic, value) {
  for (const listener of listeners[topic] ?? []) listener(value);
}

export function publish(topic, value) {
  if (same(known[topic], value)) return;
  known[topic] = value;
  tell(topic, value);
}

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Hears a change to any of the topics, but only while that page is the one on show.
export function watchOn(page, topics, listener, summary = () => topics.map((t) => known[t])) {
  let seen;
  const check = () => {
    if (known.page !== page || same(seen, summary())) return;
    seen = summary();
    listener();
  };
  for (const topic of [...topics, "page"]) listen(topic, check);
}

const FETCHED = ["vocabulary", "library", "settings", "looks"];
const fetchers = Object.fromEntries(
  FETCHED.map((topic) => [topic, newestOnly(async () => publish(topic, await get(topic)))]),
);
export const refresh = (topic) => fetchers[topic]?.();

export const loaded = Promise.all(
  [...FETCHED, "state"].map((topic) => new Promise((resolve) => listen(topic, resolve))),
);

// A fetch that fails here is made again when the socket comes back.
const quietly = (topic) => refresh(topic)?.catch(() => {});

// These topics make the robot load its editors, so a page that only shows the face goes without.
export function keepFetched() {
  listen("connected", (isConnected) => isConnected && FETCHED.forEach(quietly));
  listen("changed", ({ what }) => quietly(what));
}

// The robot begins each connection with its recent trace, before any page is there to hear it.
listen("opened", () => publish("history", []));
listen("trace", (record) => publish("history", [record, ...known.history].slice(0, 100)));
