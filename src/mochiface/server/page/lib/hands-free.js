// This device as the robot's microphone, with no button to hold. It draws nothing, so any page with
// the live socket can use it: call `setHandsFree` from a click, and watch the topic "handsFree".
import { keepAwake } from "./awake.js";
import { openMicrophone } from "./microphone.js";
import { send, sendSamples } from "./socket.js";
import { listen, publish } from "./store.js";

let session = null;
let changes = Promise.resolve();

async function begin(context) {
  const stream = await openMicrophone({ echoCancellation: true, channelCount: 1 });
  const [track] = stream.getAudioTracks();
  session = { context, track, cancelsEcho: Boolean(track.getSettings().echoCancellation) };
  await context.audioWorklet.addModule(new URL("samples-worklet.js", import.meta.url));
  const node = new AudioWorkletNode(context, "samples", { numberOfOutputs: 0 });
  node.port.onmessage = ({ data }) => session?.isLent && sendSamples(data);
  context.createMediaStreamSource(stream).connect(node);
  track.onended = () => setHandsFree(false);
  offer();
  // A phone stops its microphone when its screen goes off.
  keepAwake("microphone");
}

function end() {
  if (!session) return;
  session.track.stop();
  session.context.close();
  keepAwake("microphone", false);
  session = null;
  send({ type: "microphone", on: false });
}

function offer() {
  if (!session) return;
  session.isLent = false;
  send({ type: "microphone", on: true, cancels_echo: session.cancelsEcho });
}

// It rejects, with words that are fit to show, if the microphone cannot be opened.
export function setHandsFree(on) {
  // Browsers allow this only from within a click.
  const context = on ? new AudioContext() : null;
  const change = changes.then(async () => {
    end();
    try {
      if (on) await begin(context);
    } catch (error) {
      if (session) end();
      else context.close();
      throw error;
    } finally {
      publish("handsFree", Boolean(session));
    }
  });
  changes = change.catch(() => {});
  return change;
}

listen("opened", offer);
listen("microphone", ({ on }) => {
  // Another page has taken over, or the robot has refused.
  if (!on) setHandsFree(false);
  else if (session) session.isLent = true;
});
publish("handsFree", false);
