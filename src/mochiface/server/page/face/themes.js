// The theme picker, and the drop zone that makes a theme of a pack of GIFs.
import { act, post, upload } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { Draft } from "../lib/draft.js";
import { known, listen, refresh, watchOn } from "../lib/store.js";
import { asName, counted, spaced, stem } from "../lib/words.js";
import { askName, choose } from "../parts/dialogs.js";
import { dropzone } from "../parts/dropzone.js";
import { button, card, iconButton } from "../parts/fields.js";
import { preview, previewStamp, tile } from "../parts/preview.js";
import { deleteUnlessUsed } from "../parts/removal.js";

const wear = (theme) => act("settings", { theme });

// The theme that was on when it was deleted. It goes back on if it is restored.
let deletedWhileOn = null;
listen("settings", ({ live }) => {
  if (live.theme && live.theme !== deletedWhileOn) deletedWhileOn = null;
});
listen("library", ({ themes }) => {
  if (!themes.some(({ name }) => name === deletedWhileOn)) return;
  wear(deletedWhileOn);
  deletedWhileOn = null;
});

async function remove({ name, built_in }) {
  const wasOn = known.settings.live.theme === name && !built_in;
  await deleteUnlessUsed("theme", name);
  await refresh("library");
  if (!wasOn) return;
  await wear(null);
  deletedWhileOn = name;
}

function themeTile(theme, assign) {
  const { name, description, origin, has_images } = theme;
  const isOn = known.settings.live.theme === name;
  const image = preview("state", "idle", { theme: name, mode: known.state.mode });
  return h(
    "div.editable",
    tile(image, spaced(name), () => wear(name), { "aria-pressed": isOn, title: description }),
    has_images && iconButton("edit", `Assign the pictures of ${name}`, () => assign(name)),
    origin === "yours" && iconButton("trash", `Delete the theme ${name}`, () => remove(theme)),
  );
}

// It is green only if every picture found its place.
function report({ name, roles, unused }, assign) {
  const [own, spare] = [roles.filter((role) => !role.falls_back_to), Object.keys(unused)];
  const text = [
    `Installed ${name}.`,
    own.length
      ? `It has pictures for ${own.length} of ${roles.length} expressions, and borrows the rest.`
      : "No file is named after an expression, so one picture shows for everything.",
    spare.length > 0 && `Not in use yet: ${counted(spare.length, "picture")}.`,
  ];
  return h(
    own.length && !spare.length ? "div.note.ok.row" : "div.note.warning.row",
    h("span.grow", text.filter(Boolean).join(" ")),
    button("button", "Assign pictures", () => assign(name)),
  );
}

async function install(wish) {
  try {
    return await post("themes", wish);
  } catch (error) {
    if (!error.isConflict) throw error;
    const text = `${error.message} If you replace it, it can be restored afterwards.`;
    const choice = await choose("That name is taken", text, {
      replace: "Replace",
      rename: "Choose another name",
    });
    const name = choice === "rename" && (await askName("Name the theme", `${wish.name}_2`));
    if (choice === "replace") return install({ ...wish, replace: true });
    return name && install({ ...wish, name });
  }
}

export function themes(edit) {
  const assign = async (name) => {
    edit(await Draft.open("theme", name));
    fill(outcome);
  };
  const [tiles, outcome] = [h("div.tiles.roomy"), h("div", { role: "status" })];
  let reported;
  const show = () => {
    const isOn = !known.settings.live.theme;
    const usual = h(
      "button.tile",
      { onclick: () => wear(null), "aria-pressed": isOn },
      h("span.preview.blank", "Whichever the mode chooses"),
      h("span", "automatic"),
    );
    fill(
      tiles,
      usual,
      known.library.themes.map((theme) => themeTile(theme, assign)),
    );
    if (!known.library.themes.some(({ name }) => name === reported)) fill(outcome);
  };
  watchOn("face", ["library", "settings", "state"], show, () => [previewStamp(), known.state.mode]);
  const offer = {
    label: "Add a GIF pack",
    hint: "Drop a folder, a zip or the images. Names like happy.gif find their place by themselves.",
    accept: ".zip,.gif,.png,.webp",
    multiple: true,
  };
  const zone = dropzone(offer, async (files, say) => {
    const [first, ...rest] = files[0].path.split("/");
    const suggestion = rest.length ? asName(first) : files.length === 1 ? stem(first) : "my_theme";
    const name = await askName("Name the theme", suggestion);
    if (!name) return;
    const sent = await upload(files, (done, all) => say(`Sending ${done + 1} of ${all}…`));
    say("Looking through the pictures…");
    const installed = await install({ upload: sent, name });
    if (!installed) return;
    await refresh("library");
    reported = installed.name;
    fill(outcome, report(installed, assign));
    outcome.scrollIntoView({ block: "nearest" });
    await wear(installed.name);
  });
  return card("Themes", tiles, zone, outcome);
}
