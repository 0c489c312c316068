// Turns the drawn robot as a real head would turn. The style sheet reads --pan and --tilt.
import { calm } from "../lib/dom.js";
import { send } from "../lib/socket.js";
import { listen } from "../lib/store.js";

export function moveLikeAHead(element) {
  const show = ({ pan, tilt }) => {
    element.style.setProperty("--pan", pan);
    element.style.setProperty("--tilt", tilt);
  };
  const ask = () => {
    send({ type: "head", on: !(document.hidden || calm.matches) });
    if (calm.matches) show({ pan: 0, tilt: 0 });
  };
  listen("head", show);
  listen("opened", ask);
  document.addEventListener("visibilitychange", ask);
  calm.addEventListener("change", ask);
}
