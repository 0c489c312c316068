// Drop in a file or record one. Nothing is saved until its cuts have been seen.
import { refusal, upload } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { microphoneProblem } from "../lib/microphone.js";
import { markUnsaved } from "../lib/unsaved.js";
import { counted, stem } from "../lib/words.js";
import { dropzone } from "../parts/dropzone.js";
import { cutting } from "./cutting.js";
import { recordButton, sendOrKeep } from "./recorder.js";

function recorder(onRecording) {
  const usual = microphoneProblem() || "Make the sound a few times, with a pause between.";
  const [label, hint] = [h("b"), h("small")];
  const show = (element, time) => {
    label.textContent = time ? "Stop recording" : "Record";
    hint.textContent = time ?? usual;
    if (!element.firstChild) element.append(icon("microphone"), label, hint);
  };
  return recordButton("button.dropzone", show, onRecording);
}

// `offeredSet` gives the set to suggest, and `onSaved` is given the one that was saved into.
export function adding(offeredSet, onSaved) {
  const reviews = h("div.stack");
  // Each file gets a review of its own, so that a second never pushes out an unsaved first.
  async function review(source, name) {
    let sent = null;
    // The robot keeps only its latest uploads, and none over a restart.
    const withUpload = async (request) => {
      sent ??= await upload([source]);
      return request(sent).catch(async (error) => {
        if (error.problem?.code !== "upload_gone") throw error;
        sent = await upload([source]);
        return request(sent);
      });
    };
    const onDone = async (set) => {
      markUnsaved("sounds", element, false);
      fill(
        reviews,
        [...reviews.children].filter((other) => other !== element),
      );
      if (set) await onSaved(set);
    };
    const element = await cutting(source.path, withUpload, { set: offeredSet(), name }, onDone);
    markUnsaved("sounds", element, true);
    reviews.append(element);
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
  const onRecording = (source) => sendOrKeep(reviews, () => review(source, ""));
  return [h("div.pair", zone, recorder(onRecording)), reviews];
}
