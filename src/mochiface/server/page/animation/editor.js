// What the editors of scenes and of expressions share: the player, marks, motions and the save bar.
import { act, download, post } from "../lib/api.js";
import { calm, h, icon } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { spaced } from "../lib/words.js";
import { draftEditor } from "../parts/editor.js";
import { button, card, selectField, textField } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { markList } from "./marks.js";
import { motionList, ofPose } from "./motions.js";
import { player } from "./player.js";

const MARKS_HINT =
  "Drawings and words on the face. To have one for eyes, pin it to both and set Eye size to 0.";

// Gives a `draftEditor`, its player, and a `layOut`. `perform` is the label, event and fields that
// have the robot show the draft.
export function animationEditor({ kind, perform, onScrub, show, ...frame }) {
  const editor = draftEditor({
    ...frame,
    allWell: `The checker is happy with this ${kind}.`,
    show() {
      const { content } = editor.draft;
      marks.show(content.marks, "marks");
      motions.show(content.motions, "motions");
      description.show(content.description);
      const gestures = known.library.gestures.map(({ name }) => [name, spaced(name)]);
      gesture.offer([["", "None"], ...gestures], content.gesture ?? "");
      show();
    },
  });
  const screen = player(kind, onScrub);
  screen.append(editor.advice);
  const set = (name) => (value, run) => editor.edit({ [name]: value }, run);
  const showMotion = () => calm.matches || screen.play();
  const marks = markList(set("marks"), showMotion);
  const motions = motionList(ofPose(), set("motions"), showMotion);
  const description = textField("Description", "", (text) =>
    editor.edit({ description: text || undefined }, "description"),
  );
  const gesture = selectField("Gesture, if it has a head", [], "", (name) =>
    editor.edit({ gesture: name || undefined }),
  );

  async function saveAndPerform() {
    const [, event, fields] = perform;
    if (editor.draft.isUnsaved && !(await editor.save())) return;
    await act(event, { name: editor.draft.name, ...fields });
  }
  async function downloadGif() {
    const { content, name } = editor.draft;
    const made = await post(`exports/${kind}`, { content: { ...content, name } });
    download(made.download, made.file);
  }
  // `poses` come before the marks and motions, and `details` after them.
  const layOut = (poses, details = []) =>
    editor.layOut(
      [
        h("div.card.stage", screen),
        ...poses,
        card("Marks", h("small", MARKS_HINT), marks),
        card("Motions", h("small", "Start from one of these, then change what moves."), motions),
        card("Details", h("div.fields", named("description", description), gesture), details),
      ],
      [
        button("button", [icon("download"), "GIF"], downloadGif, {
          "aria-label": "Download as a GIF",
        }),
        button("button", perform[0], saveAndPerform),
      ],
    );
  return { editor, screen, layOut };
}
