const SLICE_MS = 20;

/** Runs one task at a time, in slices, so that the page answers while it thinks. */
export class Runner {
  /** @type {Task<void> | null} */
  #task = null;

  /**
   * Abandons the task in hand. The new one's first slice runs at once.
   * @param {Task<void> | null} task
   */
  run(task) {
    this.#task = task;
    if (task) this.#resume(task);
  }

  /** @param {Task<void>} task */
  #resume(task) {
    const end = performance.now() + SLICE_MS;
    while (this.#task === task) {
      const step = task.next();
      if (step.done) return;
      if (step.value || performance.now() > end) {
        setTimeout(() => this.#resume(task), step.value);
        return;
      }
    }
  }
}
