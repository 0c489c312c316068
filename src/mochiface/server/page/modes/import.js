// Takes a mode's zip, and asks before it replaces anything.
import { post, upload } from "../lib/api.js";
import { askNewName } from "../lib/draft.js";
import { choose } from "../parts/dialogs.js";
import { dropzone } from "../parts/dropzone.js";
import { toast } from "../parts/toasts.js";

async function install(wish) {
  try {
    const { mode, added, notes } = await post("modes", wish);
    const outcome = added.length ? `Imported ${mode}.` : `You already have all of ${mode}.`;
    toast([outcome, ...notes.slice(0, 3)].join(" "));
  } catch (error) {
    if (!error.isConflict) throw error;
    const mode = error.clashes.find((clash) => clash.startsWith("mode "))?.slice(5);
    const hasSounds = error.clashes.some((clash) => clash.startsWith("sound "));
    const text = `${error.message} Whatever is replaced can be restored afterwards.`;
    const choices = { replace: "Replace", ...((mode || hasSounds) && { both: "Keep both" }) };
    const choice = await choose("Some names are taken", text, choices);
    if (choice === "replace") await install({ ...wish, replace: true });
    if (choice !== "both") return;
    const name = mode ? await askNewName("mode", "Import it as", `${mode}_2`) : wish.name;
    if (name || !mode) await install({ ...wish, name, keep_both: true });
  }
}

export const modeImport = () =>
  dropzone(
    { label: "Import a mode", hint: "Drop its zip here, or click to choose it.", accept: ".zip" },
    async (files, say) => {
      say("Importing…");
      await install({ upload: await upload(files) });
    },
  );
