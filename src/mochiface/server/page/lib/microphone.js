// Records from this device's microphone, which is open only while it does.
import { refusal } from "./api.js";

// Why this page cannot record, or "" if it can.
export function microphoneProblem() {
  if (!isSecureContext) {
    return "The microphone is off because browsers give it only to secure pages. Start the robot with: mochiface run --https";
  }
  const canRecord = navigator.mediaDevices?.getUserMedia && window.MediaRecorder;
  return canRecord ? "" : "The microphone is off because this browser cannot record.";
}

export const openMicrophone = (constraints) =>
  navigator.mediaDevices.getUserMedia({ audio: constraints }).catch((error) => {
    throw refusal(
      error.name === "NotAllowedError"
        ? "The browser was not allowed to use the microphone. Allow it beside the address bar."
        : "No microphone could be opened on this device.",
    );
  });

// `onLevel` hears the loudness, from 0 to 1. The result stops the recording, and gives its file.
export async function record(onLevel, constraints = true) {
  const stream = await openMicrophone(constraints);
  const [recorder, context, chunks] = [new MediaRecorder(stream), new AudioContext(), []];
  const analyser = new AnalyserNode(context);
  const samples = new Float32Array(analyser.fftSize);
  context.createMediaStreamSource(stream).connect(analyser);
  const meter = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    onLevel(Math.min(1, 6 * Math.hypot(...samples) * samples.length ** -0.5));
  }, 100);
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  recorder.ondataavailable = ({ data }) => chunks.push(data);
  recorder.start();
  return async () => {
    clearInterval(meter);
    if (recorder.state !== "inactive") recorder.stop();
    await stopped;
    for (const track of stream.getTracks()) track.stop();
    context.close();
    return new Blob(chunks, { type: recorder.mimeType });
  };
}
