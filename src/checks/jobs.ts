import { within } from "../lib/process.ts";

/** Work that outlives the call that started it. */
export interface Job<T> {
  handle: string;
  key: string;
  done: Promise<T>;
}

/** Long jobs of one process. Asking for the same work again joins it instead of repeating it. */
export class Jobs<T> {
  readonly #byKey = new Map<string, Job<T>>();

  /** The job with this handle, if it has not been collected. */
  withHandle(handle: string): Job<T> | undefined {
    return this.#byKey.values().find((job) => job.handle === handle);
  }

  /** The uncollected job with this key, or else a new one. */
  join(key: string, start: () => Promise<T>): Job<T> {
    const known = this.#byKey.get(key);
    if (known) return known;
    const job = { key, handle: crypto.randomUUID().slice(0, 8), done: start() };
    // Whoever collects the job is told of its failure; until then nobody need be.
    job.done.catch(() => {});
    this.#byKey.set(key, job);
    return job;
  }

  /** The job's result, which ends it, or `undefined` if that takes longer than `waitMs`. */
  async collect(job: Job<T>, waitMs?: number): Promise<T | undefined> {
    const settled = Promise.allSettled([job.done]);
    if (!await (waitMs === undefined ? settled : within(waitMs, settled))) return undefined;
    if (this.#byKey.get(job.key) === job) this.#byKey.delete(job.key);
    return await job.done;
  }
}
