// Keeps a slider or a pointer from asking more of a small computer than it can do.

// Runs one call at a time. Of those that arrive meanwhile, only the newest is run.
export function newestOnly(job) {
  let running = null;
  let next = null;
  const drain = async () => {
    try {
      while (next) {
        const given = next;
        next = null;
        await job(...given);
      }
    } finally {
      running = null;
    }
  };
  return (...given) => {
    next = given;
    running ??= drain();
    return running;
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function afterQuiet(ms, job) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(job, ms);
  };
}
