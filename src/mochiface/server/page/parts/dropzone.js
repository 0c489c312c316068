// Places to drop files or a folder, and buttons that ask for them.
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

// Gives a function that hands files to `onFiles`, and shows on `element` that it is busy.
function taker(element, onFiles, multiple) {
  return async (files) => {
    if (element.ariaBusy) throw refusal("One moment: the last files are still being read.");
    if (!files.length) throw refusal("There are no files in that.");
    if (files.length > 1 && !multiple) throw refusal("Drop one file at a time here.");
    element.ariaBusy = "true";
    try {
      await onFiles(files);
    } finally {
      element.ariaBusy = null;
    }
  };
}

// Lets files be dropped on an element. Where such elements nest, the innermost takes them.
export function takingDrops(element, onFiles, multiple = true) {
  const take = taker(element, onFiles, multiple);
  element.ondragover = (drag) => {
    if (drag.defaultPrevented || !drag.dataTransfer.types.includes("Files")) return;
    drag.preventDefault();
    element.classList.add("over");
  };
  element.ondragleave = () => element.classList.remove("over");
  element.ondrop = async (drop) => {
    element.classList.remove("over");
    if (drop.defaultPrevented || !drop.dataTransfer.types.includes("Files")) return;
    drop.preventDefault();
    const entries = [...drop.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    if (!entries.every(Boolean)) return take(plain(drop.dataTransfer.files));
    return take((await Promise.all(entries.map(filesIn))).flat());
  };
}

function fileInput(label, accept, multiple, take) {
  const onchange = () => {
    const files = plain(input.files);
    input.value = "";
    return files.length && take(files);
  };
  const input = h("input.unseen", {
    type: "file",
    accept,
    multiple,
    onchange,
    "aria-label": label,
  });
  return input;
}

// A small round button. `onFiles` gets [{path, file}].
export function filePicker(label, onFiles) {
  const element = h("label.file-picker", { title: label }, icon("upload"));
  element.prepend(fileInput(label, undefined, true, taker(element, onFiles, true)));
  return element;
}

// `onFiles` gets [{path, file}], and a function with which to say how it is getting on.
export function dropzone({ label, hint, accept, multiple = false }, onFiles) {
  const status = h("small", { "aria-live": "polite" }, hint);
  const telling = async (files) => {
    try {
      await onFiles(files, (text) => status.replaceChildren(text));
    } finally {
      status.textContent = hint;
    }
  };
  const zone = h("label.dropzone", icon("upload"), h("b", label), status);
  zone.prepend(fileInput(label, accept, multiple, taker(zone, telling, multiple)));
  takingDrops(zone, telling, multiple);
  return zone;
}
