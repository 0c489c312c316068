// Plays sound in this page, one clip at a time.
let context;
let source;

// Browsers allow sound only from within a click, so call this before waiting for anything.
export function wake() {
  context ??= new AudioContext();
  context.resume();
}

// Resolves once this page may make sound, which after a reload can take a click or a key.
export function whenAllowed() {
  wake();
  for (const type of ["click", "keydown"]) addEventListener(type, wake, { once: true });
  return context.resume();
}

export function hush() {
  source?.stop();
}

// Resolves when the clip ends or is cut short.
export function play(pcm, rate, volume = 1) {
  wake();
  hush();
  const buffer = context.createBuffer(1, Math.max(pcm.length, 1), rate);
  buffer.copyToChannel(
    Float32Array.from(pcm, (value) => (value * volume) / 32768),
    0,
  );
  source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  return new Promise((resolve) => source.addEventListener("ended", resolve));
}

// The samples and rate of one of the robot's WAV files, which all have the plain 44-byte header.
export async function readWav(blob) {
  const bytes = await blob.arrayBuffer();
  return [new Int16Array(bytes, 44), new DataView(bytes).getUint32(24, true)];
}
