const POLL_MS = 50;

/** When to give up waiting. By default, never. */
export interface WaitOptions {
  patienceMs?: number;
  signal?: AbortSignal;
}

/** Waits until a condition holds, and says whether it did in time. */
export async function until(
  holds: () => boolean | Promise<boolean>,
  { patienceMs = Infinity, signal }: WaitOptions = {},
): Promise<boolean> {
  const deadline = performance.now() + patienceMs;
  while (!await holds()) {
    if (signal?.aborted || performance.now() >= deadline) return false;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return true;
}

/** Runs the actions of one key one after another, in the order in which they came. */
export class Queue {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Runs `action` once the earlier actions of its key have ended, however they ended. */
  run<T>(action: () => T | Promise<T>, key = ""): Promise<T> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(action);
    const ended = result.catch(() => {}).then(() => {
      if (this.#last.get(key) === ended) this.#last.delete(key);
    });
    this.#last.set(key, ended);
    return result;
  }
}

/** What a promise gives, or `undefined` if that takes longer than `ms`. Its work goes on regardless. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  // Not `setTimeout`, whose first use loads Node's timers, which a hook cannot afford.
  const limit = AbortSignal.timeout(ms);
  const overdue = new Promise<undefined>((resolve) => limit.onabort = () => resolve(undefined));
  return Promise.race([promise, overdue]);
}
