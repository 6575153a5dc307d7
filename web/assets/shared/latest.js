/** A line of work in which each job cancels the one before it. */
export class Latest {
  #controller = new AbortController();

  /** Cancels the job in hand, and gives the next one its signal. */
  begin() {
    this.cancel();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  cancel() {
    this.#controller.abort();
  }
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
