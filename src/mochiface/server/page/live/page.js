// Home: where one lives with the robot.
import { h } from "../lib/dom.js";
import { cameraCard } from "../parts/camera.js";
import { downloads } from "./brain.js";
import { chat } from "./chat.js";
import { memory, timersAndNotes } from "./kept.js";
import { listening } from "./listening.js";
import { welcome } from "./welcome.js";

export const page = () => [
  h("h1.unseen", "Home"),
  welcome(),
  downloads(),
  chat(),
  h("div.columns.pair", timersAndNotes(), memory()),
  h("div.columns.pair", listening(), cameraCard()),
];
