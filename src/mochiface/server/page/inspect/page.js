// Inspect: prod the robot, and watch what it makes of that.
import { h } from "../lib/dom.js";
import { heading } from "../parts/fields.js";
import { diagram } from "./diagram.js";
import { eventButtons } from "./events.js";
import { timeline } from "./timeline.js";

export const page = () => [
  heading("Inspect", "Send the robot any event, and see what it does and why."),
  h("div.columns", h("div.stack", eventButtons(), timeline()), diagram()),
];
