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
const fetcher = (topic) => newestOnly(async () => publish(topic, await get(topic)));
const fetchers = Object.fromEntries(FETCHED.map((topic) => [topic, fetcher(topic)]));
export const refresh = (topic) => fetchers[topic]?.();

// Fetches one more topic, now and whenever the socket says so or comes back.
export function follow(topic) {
  fetchers[topic] ??= fetcher(topic);
  return refreshQuietly(topic);
}

export const loaded = Promise.all(
  [...FETCHED, "state"].map((topic) => new Promise((resolve) => listen(topic, resolve))),
);

// A fetch that fails here is made again when the socket comes back.
export const refreshQuietly = (topic) => refresh(topic)?.catch(() => {});

// These topics make the robot load its editors, so a page that only shows the face goes without.
export function keepFetched() {
  listen("connected", (isOpen) => isOpen && Object.keys(fetchers).forEach(refreshQuietly));
  listen("changed", ({ what }) => refreshQuietly(what));
}

// The robot begins each connection with its recent trace, before any page is there to hear it.
listen("opened", () => publish("history", []));
listen("trace", (record) => publish("history", [record, ...known.history].slice(0, 100)));
