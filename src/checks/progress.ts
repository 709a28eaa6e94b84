const TICK_MS = 1_000;

/** Says each second which checks are running, for how long, and how long they took last time. */
export class Progress implements Disposable {
  readonly #running = new Map<string, { step: string; since: number }>();
  readonly #timer = setInterval(() => this.#report(), TICK_MS);

  constructor(
    private readonly usualMs: Map<string, number>,
    private readonly tell?: (message: string) => void,
  ) {}

  /** Notes what a check is doing now. */
  step(name: string, step: string): void {
    this.#running.set(name, { step, since: this.#running.get(name)?.since ?? Date.now() });
    this.#report();
  }

  /** Notes that a check is over. */
  end(name: string): void {
    this.#running.delete(name);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  #report(): void {
    const seconds = (ms: number) => `${Math.round(ms / 1000)} s`;
    const lines = [...this.#running].map(([name, { step, since }]) => {
      const [spent, usual] = [Date.now() - since, this.usualMs.get(name)];
      if (spent < TICK_MS) return step;
      return `${step} (${seconds(spent)}${usual ? `; all of it last took ${seconds(usual)}` : ""})`;
    });
    if (lines.length > 0) this.tell?.(lines.join("; "));
  }
}
