// The live socket. It passes on frames and news, and reconnects by itself.
import { known, publish, tell } from "./store.js";

export const VIEWS = { color: [640, 320], panel: [128, 64] };
const LONGEST_WAIT_MS = 4000;
const MOST_UNSENT = 64_000;
let socket;
let retry;
let waitMs = 250;

export function send(message) {
  const isOpen = socket?.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify(message));
  return isOpen;
}

// Sound that the network cannot keep up with is dropped, since it would come too late to answer.
export function sendSamples(buffer) {
  const isClear = socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < MOST_UNSENT;
  if (isClear) socket.send(buffer);
}

export function connect() {
  clearTimeout(retry);
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  const query = `size=${VIEWS[known.view].join("x")}&color=${known.view === "color"}&paced=true`;
  const shape = known.isRound ? "&round=true" : "";
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/live?${query}${shape}`);
  socket.onopen = () => {
    waitMs = 250;
    tell("opened");
    publish("connected", true);
  };
  socket.onclose = () => {
    publish("connected", false);
    retry = setTimeout(connect, waitMs);
    waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
  };
  socket.onmessage = ({ data }) => (typeof data === "string" ? hear(JSON.parse(data)) : draw(data));
}

function hear({ type, ...message }) {
  (type === "state" || type === "brain" ? publish : tell)(type, message);
}

async function draw(data) {
  const picture = await createImageBitmap(data);
  // A hidden tab gets no animation frames, so it stops asking for ours.
  requestAnimationFrame(() => {
    tell("frame", picture);
    picture.close();
    send({ type: "drawn" });
  });
}
