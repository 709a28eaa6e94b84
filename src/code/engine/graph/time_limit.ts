/** The time that a walk of the graph may take. It remembers whether that cut anything short. */
export class TimeLimit {
  readonly #deadline: number;
  /** Whether any work was left undone. */
  wasReached = false;

  constructor(milliseconds = Infinity) {
    this.#deadline = performance.now() + milliseconds;
  }

  /** Whether to stop. Ask only when there is more to do. */
  isUp(): boolean {
    return this.wasReached ||= this.#deadline < Infinity && performance.now() >= this.#deadline;
  }
}
