// These helpers cancel and delay asynchronous work.

/** Lets only the latest of a series of tasks go on, so that a slow reply never overwrites a newer one. */
export class LatestTask {
  #controller = new AbortController();

  /** Aborts the running task, and returns the signal for the next. */
  restart() {
    this.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  abort() {
    this.#controller.abort();
  }
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
