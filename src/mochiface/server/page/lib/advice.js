// The robot words its advice for a terminal. Here it points to the page's own controls instead.
const REWORDINGS = [
  [/set url under \[(llm|voice|hearing)\] in settings\.toml/, "give me a server in Settings"],
  ["agree to it in the page, or run mochiface with --yes,", "agree to it on the Live page,"],
  ["listen in the dashboard", "turn on “Sound here”"],
  [/made with --fps ([\d.]+)/, "made at $1 frames a second"],
  [/ --max-colors (\d+)/, ", in $1 colours"],
  [" --glow", ", with the glow"],
  ["use --no-sounds", "turn off “With its sounds”"],
  ["leave out --gif", "turn off “As GIFs”"],
  ["use --gif", "turn on “As GIFs”"],
  ["with --only", "under “Animations”"],
  [/(?<=^| )--size\b/, "“Screen size”"],
  [/(?<=^| )--fps\b/, "“Frames a second”"],
];

export const forThePage = (advice) =>
  REWORDINGS.reduce((text, [said, better]) => text.replace(said, better), advice);
