// The theme picker, and the drop zone that makes a theme of a pack of GIFs.
import { act, post, upload } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { known, refresh, watchOn } from "../lib/store.js";
import { asName, stem } from "../lib/words.js";
import { askName, choose } from "../parts/dialogs.js";
import { dropzone } from "../parts/dropzone.js";
import { card, iconButton } from "../parts/fields.js";
import { preview, previewStamp, tile } from "../parts/preview.js";
import { throwAway } from "../parts/trash.js";

const wear = (theme) => act("settings", { theme });

function themeTile({ name, description, origin }) {
  const isOn = known.settings.live.theme === name;
  const image = preview("state", "idle", { theme: name, mode: known.state.mode });
  const remove = async () => {
    await throwAway(`files/theme/${name}`);
    await refresh("library");
    if (isOn) await wear(null);
  };
  return h(
    "div.removable",
    tile(image, name, () => wear(name), { "aria-pressed": isOn, title: description }),
    origin === "yours" && iconButton("trash", `Delete the theme ${name}`, remove),
  );
}

function report({ name, roles, unused }) {
  const own = roles.filter((role) => !role.falls_back_to);
  const note = ({ falls_back_to }) => falls_back_to && h("small", " (borrowed)");
  const served = roles.filter((role) => role.state || !role.falls_back_to);
  return h(
    "details.note.ok",
    h(
      "summary",
      `Installed ${name}. It has pictures for ${own.length} of ${roles.length} expressions, and borrows the rest.`,
    ),
    h(
      "ul",
      served.map((role) => h("li", h("b", role.expression), `: ${role.source}`, note(role))),
      Object.entries(unused).map(([file, why]) => h("li", `${file} is not used: ${why}`)),
    ),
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

export function themes() {
  const [tiles, outcome] = [h("div.tiles"), h("div", { role: "status" })];
  const show = () => {
    const isOn = !known.settings.live.theme;
    const usual = h(
      "button.tile",
      { onclick: () => wear(null), "aria-pressed": isOn },
      h("span.preview.blank", "Whichever the mode chooses"),
      h("span", "automatic"),
    );
    fill(tiles, usual, known.library.themes.map(themeTile));
  };
  watchOn("face", ["library", "settings", "state"], show, () => [previewStamp(), known.state.mode]);
  const offer = {
    label: "Add a GIF pack",
    hint: "Drop a folder, a zip or the images, named like happy.gif and sad.gif.",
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
    fill(outcome, report(installed));
    await wear(installed.name);
  });
  return card("Themes", tiles, zone, outcome);
}
