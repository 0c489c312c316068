// Each kind of export: its options, their defaults, and its place in the manual.
const PICTURES = ["size", "only", "fps", "round"];
const GIFS = {
  options: [...PICTURES, "fit", "color", "glow"],
  groups: ["emotions", "states"],
};

export const KINDS = {
  gifs: {
    ...GIFS,
    title: "GIF pack",
    text: "A looping GIF for each emotion and state.",
    usual: { size: "240x240", color: true },
    manual: "exports#gifs",
  },
  xiaozhi: {
    ...GIFS,
    title: "xiaozhi",
    text: "Your board's assets with these faces, keeping its wake word and fonts.",
    usual: { size: "240x240", color: true, zip: true },
    manual: "exports#xiaozhi",
  },
  header: {
    title: "Arduino header",
    text: "1-bit frames and sketches for Adafruit_GFX and U8g2.",
    options: PICTURES,
    groups: ["states"],
    usual: { size: "128x64" },
    manual: "exports#adafruit_gfx-and-u8g2",
  },
  lvgl: {
    title: "LVGL",
    text: "Image descriptors for LVGL 9, with a table of states.",
    options: [...PICTURES, "color", "glow", "gif"],
    groups: ["states"],
    usual: { size: "128x64", color: false },
    manual: "exports#lvgl-9",
  },
  board: {
    title: "MicroPython",
    text: "The whole character, running on the board by itself.",
    options: ["sounds", "alphabets", "letters"],
    usual: { sounds: true, alphabets: ["latin", "greek", "cyrillic"] },
    manual: "esp32",
  },
};
