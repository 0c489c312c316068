// Names and numbers as people read them.
export const spaced = (name) => name.replaceAll("_", " ");
export const titled = (name) => spaced(name).replace(/^./u, (first) => first.toUpperCase());
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const either = (words) =>
  new Intl.ListFormat("en-GB", { type: "disjunction" }).format(words);
export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

export const clock = (ms) =>
  `${Math.floor(ms / 60000)}:${(Math.floor((ms % 60000) / 100) / 10).toFixed(1).padStart(4, "0")}`;

export function amount(bytes) {
  if (bytes >= 2 ** 20) return `${Number((bytes / 2 ** 20).toFixed(2))} MB`;
  return `${Math.ceil(bytes / 1024)} KB`;
}

// In the decimal units that downloads are quoted in.
export const downloadSize = (bytes) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;

const [MOST_LETTERS, MOST_BYTES] = [64, 200];

// "Night Owl" as it can be the name of a file: "night_owl". It follows packs/names.py.
export function asName(text) {
  const lower = text
    .normalize("NFKC")
    .replace(/(?!\p{ASCII})[\p{P}\p{Z}\p{Cc}\p{Cf}\p{Cs}]|\ufe0e|\ufe0f/gu, "")
    .toLowerCase()
    .replace(/i\u0307+/g, "i")
    .normalize("NFC");
  const isName = /^[a-z0-9_\P{ASCII}-]+$/u.test(lower);
  const name = isName ? lower : lower.replace(/[^a-z0-9\P{ASCII}-]+/gu, "_").replace(/^_|_$/g, "");
  const letters = [...name].slice(0, MOST_LETTERS);
  while (new Blob(letters).size > MOST_BYTES) letters.pop();
  return letters.join("");
}

export const stem = (file) => asName(file.replace(/\.[^.]*$/, ""));
