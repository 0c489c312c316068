// Live: talk to the robot, prod it, and watch what it makes of that.
import { h } from "../lib/dom.js";
import { ears, modelNews } from "./brain.js";
import { chat } from "./chat.js";
import { diagram } from "./diagram.js";
import { eventButtons } from "./events.js";
import { handsFree } from "./hands-free.js";
import { timeline } from "./timeline.js";

export const page = () => [
  h("h1.unseen", "Live"),
  h(
    "div.columns",
    h("div.stack", modelNews(), chat(), eventButtons(), ears(), handsFree()),
    h("div.stack", diagram(), timeline()),
  ),
];
