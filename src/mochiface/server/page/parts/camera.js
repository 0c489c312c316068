// The switch that lends this device's camera, and the light that shows while any camera is open.
import { cameraProblem, setCamera } from "../lib/camera.js";
import { h } from "../lib/dom.js";
import { known, watch } from "../lib/store.js";
import { card, carefulToggle } from "./fields.js";

export function cameraSwitch() {
  const element = carefulToggle("See with this device's camera", setCamera);
  element.control.disabled = Boolean(cameraProblem());
  watch("camera", element.show);
  return element;
}

export function cameraLight() {
  const light = h("span.light", { id: "camera", role: "status" }, "Camera open");
  for (const topic of ["camera", "state"]) {
    watch(topic, () => {
      light.hidden = !(known.camera || known.state?.camera_open);
    });
  }
  return light;
}

export function cameraCard() {
  const finding = h("p", { id: "faces" });
  watch("camera", (camera) => {
    finding.hidden = !camera;
    const count = camera?.faces;
    const seen = count > 1 ? `It sees ${count} faces.` : "It sees you.";
    finding.textContent = count ? seen : "It sees no face. Face the camera, in good light.";
  });
  const promise =
    "Its eyes follow you. Pictures go only to the robot, which keeps none and recognises no one.";
  const hint = h("small", cameraProblem() || promise);
  return card("Seeing", h("div.switches", cameraSwitch(), hint), finding);
}
