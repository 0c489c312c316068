// Runs on the audio thread. Turns the microphone into the robot's samples: mono, 16-bit, 16 kHz.
const RATE = 16_000;
const BLOCK = 512;

registerProcessor(
  "samples",
  class extends AudioWorkletProcessor {
    block = new Int16Array(BLOCK);
    filled = 0;
    sum = 0;
    weight = 0;

    // Each sample is the mean of the time that it covers, which also dulls what it cannot hold.
    process([[input = []]]) {
      const step = RATE / sampleRate;
      for (const value of input) {
        let left = step;
        while (this.weight + left >= 1) {
          left -= 1 - this.weight;
          this.add(this.sum + value * (1 - this.weight));
          this.sum = this.weight = 0;
        }
        this.sum += value * left;
        this.weight += left;
      }
      return true;
    }

    add(value) {
      this.block[this.filled++] = 32767 * Math.max(-1, Math.min(1, value));
      if (this.filled < BLOCK) return;
      this.port.postMessage(this.block.slice().buffer);
      this.filled = 0;
    }
  },
);
