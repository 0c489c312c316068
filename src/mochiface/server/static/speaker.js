// Plays the robot's clips in this page.
let context;
let source;

// Browsers allow sound only from within a click.
export function wake() {
  context ??= new AudioContext();
  context.resume();
}

export function hush() {
  source?.stop();
}

export function play({ samples, rate, volume }) {
  const pcm = new Int16Array(Uint8Array.from(atob(samples), (c) => c.charCodeAt(0)).buffer);
  const buffer = context.createBuffer(1, pcm.length, rate);
  buffer.copyToChannel(
    Float32Array.from(pcm, (value) => (value * volume) / 32768),
    0,
  );
  hush();
  source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
}
