// Undo and redo. A run of changes with one name, such as a slider's drag, is a single step.
const MOST_STEPS = 200;

export class History {
  past = [];
  future = [];
  run = null;

  note(before, run) {
    if (!run || run !== this.run) this.past = [...this.past.slice(1 - MOST_STEPS), before];
    this.run = run;
    this.future = [];
  }

  endRun() {
    this.run = null;
  }

  undo(now) {
    return this.step(this.past, this.future, now);
  }

  redo(now) {
    return this.step(this.future, this.past, now);
  }

  step(from, to, now) {
    this.endRun();
    if (from.length) to.push(now);
    return from.pop();
  }
}
