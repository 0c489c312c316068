// A place to drop files or a folder, which is also a button that asks for them.
import { refusal } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const [reader, found] = [entry.createReader(), []];
  // A folder is read a hundred entries at a time.
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    for (const child of entries) found.push(...(await filesIn(child)));
  }
}

const plain = (files) => [...files].map((file) => ({ path: file.name, file }));

// `onFiles` gets [{path, file}], and a function with which to say how it is getting on.
export function dropzone({ label, hint, accept, multiple = false }, onFiles) {
  const status = h("small", { "aria-live": "polite" }, hint);
  const take = async (files) => {
    if (zone.ariaBusy) throw refusal("One moment: the last files are still being read.");
    if (!files.length) throw refusal("There are no files in that.");
    if (files.length > 1 && !multiple) throw refusal("Drop one file at a time here.");
    zone.ariaBusy = "true";
    try {
      await onFiles(files, (text) => status.replaceChildren(text));
    } finally {
      zone.ariaBusy = null;
      status.textContent = hint;
    }
  };
  const onchange = () => {
    const files = plain(input.files);
    input.value = "";
    return files.length && take(files);
  };
  const ondrop = async (drop) => {
    drop.preventDefault();
    zone.classList.remove("over");
    const entries = [...drop.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    if (!entries.every(Boolean)) return take(plain(drop.dataTransfer.files));
    return take((await Promise.all(entries.map(filesIn))).flat());
  };
  const input = h("input.unseen", {
    type: "file",
    accept,
    multiple,
    onchange,
    "aria-label": label,
  });
  const hovering = {
    ondragover: () => zone.classList.add("over"),
    ondragleave: () => zone.classList.remove("over"),
  };
  const zone = h(
    "label.dropzone",
    { ondrop, ...hovering },
    input,
    icon("upload"),
    h("b", label),
    status,
  );
  return zone;
}
