// Names and numbers as people read them.
export const spaced = (name) => name.replaceAll("_", " ");
export const titled = (name) => spaced(name).replace(/^./, (first) => first.toUpperCase());
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

export const clock = (ms) =>
  `${Math.floor(ms / 60000)}:${(Math.floor((ms % 60000) / 100) / 10).toFixed(1).padStart(4, "0")}`;

export function amount(bytes) {
  if (bytes >= 2 ** 20) return `${Number((bytes / 2 ** 20).toFixed(2))} MB`;
  return `${Math.ceil(bytes / 1024)} KB`;
}

// "Night Owl" as it can be the name of a file: "night_owl".
export const asName = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, "_")
    .replace(/^_+|_+$/g, "")
    .slice(0, 64);

export const stem = (file) => asName(file.replace(/\.[^.]*$/, ""));
