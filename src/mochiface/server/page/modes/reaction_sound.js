// Hears a reaction's sound, and records or takes in another, which only this mode then plays.
import { get, post, upload } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { microphoneProblem } from "../lib/microphone.js";
import { refresh } from "../lib/store.js";
import { filePicker, takingDrops } from "../parts/dropzone.js";
import { toast } from "../parts/toasts.js";
import { recordButton, sendOrKeep } from "../sounds/recorder.js";
import { fullName, newSoundName, setOf, withSetFirst } from "../sounds/sets.js";
import { playButton } from "../sounds/waveform.js";
import { asList, following } from "./form.js";
import { occasion, reactionsTo, usualIndex, withReactions, withSound } from "./senses.js";

// A button that plays one take of the first of `written`, which gives names as the file has them.
export function soundButton(form, label, written) {
  const sound = () => fullName(form.read(), asList(written())[0] ?? "");
  let turn = 0;
  const element = playButton(label, async () => {
    const all = await get("sounds?takes=true");
    const takes = all.filter(({ name }) => name.startsWith(`${sound()}/`));
    return get(`sounds/${takes[turn++ % takes.length].name}`);
  });
  return following(element, sound, (name) => {
    element.disabled = !name;
  });
}

// Each file is one take. The mode is saved, so that the robot plays it at once.
function replaceSound(editing, sense, index, files, place) {
  const { form } = editing;
  const [before, rest] = [reactionsTo(form.read(), sense), [...files]];
  const name = newSoundName(form.read(), editing.name(), sense);
  const { sounds, fallback_sounds } = form.read();
  const undo = () => {
    form.write({ ...withReactions(form.read(), sense, before), sounds, fallback_sounds });
    return editing.save();
  };
  return sendOrKeep(place, async () => {
    for (; rest.length; rest.shift()) {
      await post("sounds", { upload: await upload([rest[0]]), name });
    }
    await refresh("library");
    form.write(withSound(withSetFirst(form.read(), setOf(name)), sense, name, index));
    if (await editing.save()) toast(`${editing.name()} now plays this ${occasion(sense)}.`, undo);
  });
}

// With no `index`, they are for the usual reaction. Files may be dropped anywhere on `area`.
export function soundTools(editing, sense, index, area, place) {
  const about = occasion(sense) + (index === undefined ? "" : `, reaction ${index + 1}`);
  const onFiles = (files) => replaceSound(editing, sense, index, files, place);
  const written = () => {
    const options = reactionsTo(editing.form.read(), sense);
    return options[index ?? usualIndex(options)]?.sound;
  };
  const showRecording = (element, time) => {
    element.ariaLabel = time ? "Stop recording" : `Record a sound for ${about}`;
    element.title = microphoneProblem() || element.ariaLabel;
    // A press must not lose its target while the time counts.
    if (element.firstChild && Boolean(time) === element.classList.contains("recording")) return;
    fill(element, icon(time ? "stop" : "microphone"));
  };
  takingDrops(area, onFiles);
  return h(
    "div.row.sound-tools",
    soundButton(editing.form, `Play the sound for ${about}`, written),
    recordButton("button.round.quiet", showRecording, (source) => onFiles([source])),
    filePicker(`Choose a sound file for ${about}`, onFiles),
  );
}
