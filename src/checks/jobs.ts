import { within } from "../lib/process.ts";

/** Work that outlives the call that started it. */
export interface Job<T, State> {
  handle: string;
  key: string;
  done: Promise<T>;
  /** What it shows of itself meanwhile. */
  state: State;
}

/** Long jobs of one process. Asking for the same work again joins it instead of repeating it. */
export class Jobs<T, State> {
  readonly #byKey = new Map<string, Job<T, State>>();

  /** The job with this handle, if it has not been collected. */
  withHandle(handle: string): Job<T, State> | undefined {
    return this.#byKey.values().find((job) => job.handle === handle);
  }

  /** The uncollected job with this key, or else a new one. */
  join(key: string, state: State, start: () => Promise<T>): Job<T, State> {
    const known = this.#byKey.get(key);
    if (known) return known;
    const job = { key, state, handle: crypto.randomUUID().slice(0, 8), done: start() };
    // Whoever collects the job is told of its failure; until then nobody need be.
    job.done.catch(() => {});
    this.#byKey.set(key, job);
    return job;
  }

  /** The job's result, which ends it, or `undefined` if that takes longer than `waitMs`. */
  async collect(job: Job<T, State>, waitMs?: number): Promise<T | undefined> {
    const settled = Promise.allSettled([job.done]);
    if (!await (waitMs === undefined ? settled : within(waitMs, settled))) return undefined;
    if (this.#byKey.get(job.key) === job) this.#byKey.delete(job.key);
    return await job.done;
  }
}
