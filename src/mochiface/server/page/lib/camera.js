// Lends this device's camera to the robot. It draws nothing: call `setCamera`, and watch "camera".
import { call, refusal } from "./api.js";
import { pause } from "./pacing.js";
import { publish } from "./store.js";

const PIXELS = 320 * 240;
const RETRY_MS = 2000;
let lent = null;
let changes = Promise.resolve();

// Why this page cannot open a camera, or "" if it can.
export const cameraProblem = () =>
  navigator.mediaDevices?.getUserMedia
    ? ""
    : "Browsers give the camera only to secure pages. Start the robot with: mochiface run --https";

async function open() {
  const wanted = { facingMode: "user", width: 640, height: 480, frameRate: 15 };
  const stream = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch((error) => {
    throw refusal(
      error.name === "NotAllowedError"
        ? "The browser was not allowed to use the camera. Allow it beside the address bar."
        : "No camera could be opened on this device.",
    );
  });
  const video = document.createElement("video");
  Object.assign(video, { srcObject: stream, muted: true, playsInline: true });
  const [track] = stream.getVideoTracks();
  track.onended = () => setCamera(false);
  const path = `camera?id=${crypto.randomUUID()}`;
  return { video, track, path, canvas: document.createElement("canvas") };
}

// The robot answers with how long to wait, which is longer while nobody is there.
async function sendPicture(camera) {
  const { video, canvas, path } = camera;
  if (video.paused) await video.play();
  const scale = Math.min(1, Math.sqrt(PIXELS / (video.videoWidth * video.videoHeight)));
  [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(video, 0, 0, canvas.width, canvas.height);
  // toBlob waits for the page to be idle, which a moving face can put off for long.
  const text = atob(canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
  const jpeg = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
  const { faces, wait_ms } = await call("POST", path, jpeg);
  if (lent === camera) publish("camera", { faces: faces.length });
  return wait_ms;
}

// A robot that is away is tried again. One that refuses ends the loan.
async function keepSending(camera) {
  try {
    while (lent === camera) {
      const waitMs = await sendPicture(camera).catch((error) => {
        if (error.problem) throw error;
        return RETRY_MS;
      });
      await pause(waitMs);
    }
  } finally {
    if (lent === camera) setCamera(false);
    call("DELETE", camera.path).catch(() => {});
  }
}

function giveBack() {
  if (!lent) return;
  lent.track.stop();
  fetch(`/api/${lent.path}`, { method: "DELETE", keepalive: true }).catch(() => {});
  lent = null;
  publish("camera", null);
}

// It rejects, with words that are fit to show, if the camera cannot be opened.
export function setCamera(on) {
  const change = changes.then(async () => {
    giveBack();
    if (!on) return;
    lent = await open();
    publish("camera", { faces: 0 });
    keepSending(lent);
  });
  changes = change.catch(() => {});
  return change;
}

addEventListener("pagehide", giveBack);
publish("camera", null);
