// Drop in a file or record one. Nothing is saved until its cuts have been seen.
import { refusal, upload } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { microphoneProblem, record } from "../lib/microphone.js";
import { markUnsaved } from "../lib/unsaved.js";
import { clock, counted, stem } from "../lib/words.js";
import { dropzone } from "../parts/dropzone.js";
import { button } from "../parts/fields.js";
import { cutting } from "./cutting.js";

// A browser's clean-up for calls would take a purr for noise.
const AS_IT_IS = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

function recorder(onRecording) {
  const usual = microphoneProblem() || "Make the sound a few times, with a pause between.";
  const [label, hint] = [h("b", "Record"), h("small", usual)];
  let stop = null;
  async function begin() {
    const began = performance.now();
    stop = await record((level) => {
      element.style.setProperty("--level", level);
      hint.textContent = clock(performance.now() - began);
    }, AS_IT_IS);
    label.textContent = "Stop recording";
    element.classList.add("recording");
    markUnsaved("sounds", element, true);
  }
  async function finish() {
    const file = await stop();
    stop = null;
    [label.textContent, hint.textContent] = ["Record", usual];
    element.classList.remove("recording");
    markUnsaved("sounds", element, false);
    if (!file.size) throw refusal("That was too short. Record for a little longer.");
    await onRecording({ path: "The recording", file });
  }
  const element = button("button.dropzone", [icon("microphone"), label, hint], () =>
    stop ? finish() : begin(),
  );
  element.disabled = Boolean(microphoneProblem());
  return element;
}

export function adding(currentSet, onSaved) {
  const desk = h("div.stack");
  // Each file gets a review of its own, so that a second never pushes out an unsaved first.
  async function review(source, name) {
    let sent = null;
    // The robot keeps only its latest uploads, and none over a restart.
    const withUpload = async (request) => {
      sent ??= await upload([source]);
      return request(sent).catch(async (error) => {
        if (!error.message.includes("no longer here")) throw error;
        sent = await upload([source]);
        return request(sent);
      });
    };
    const element = await cutting(
      source.path,
      withUpload,
      { set: currentSet() ?? "mine", name },
      async (set) => {
        markUnsaved("sounds", element, false);
        fill(
          desk,
          [...desk.children].filter((other) => other !== element),
        );
        if (set) await onSaved(set);
      },
    );
    markUnsaved("sounds", element, true);
    desk.append(element);
    element.querySelector("h2").focus();
  }
  const offer = {
    label: "Add audio",
    hint: "Drop audio or video files here, or click to choose.",
    multiple: true,
  };
  const zone = dropzone(offer, async (files, say) => {
    const problems = [];
    for (const { file } of files) {
      say(`Listening to ${file.name}…`);
      await review({ path: file.name, file }, stem(file.name)).catch((error) =>
        problems.push(error.message),
      );
    }
    const more =
      problems.length > 1 ? ` ${counted(problems.length - 1, "other file")} failed too.` : "";
    if (problems.length) throw refusal(problems[0] + more);
  });
  return [
    h(
      "div.pair",
      zone,
      recorder((source) => review(source, "")),
    ),
    desk,
  ];
}
