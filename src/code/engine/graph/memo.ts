/** A function of one string that computes each answer once. */
export function memoized<Value>(compute: (key: string) => Value): (key: string) => Value {
  const cache = new Map<string, Value>();
  return (key) => cache.getOrInsertComputed(key, compute);
}

/** A value that is computed when it is first needed. */
export function lazy<Value>(compute: () => Value): () => Value {
  const get = memoized(compute);
  return () => get("");
}

/** The first answer that `attempt` gives for any of the items. */
export function firstOf<Item, Value>(
  items: Iterable<Item>,
  attempt: (item: Item) => Value | undefined,
): Value | undefined {
  for (const item of items) {
    const value = attempt(item);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Real chains of re-exports and aliases are far shorter. The limit protects the stack. */
const DEEPEST_LOOKUP = 100;

/** A cache for lookups that may lead back to themselves, where they then find nothing. */
export class Lookups<Value> {
  readonly #found = new Map<string, Value | undefined>();
  /** Failures inside a circle hold only for the lookup that started it. */
  readonly #failedForNow = new Set<string>();
  #depth = 0;
  #circled = false;

  get(key: string, look: () => Value | undefined): Value | undefined {
    if (this.#found.has(key)) return this.#found.get(key);
    if (this.#failedForNow.has(key) || this.#depth > DEEPEST_LOOKUP) {
      this.#circled = true;
      return undefined;
    }
    this.#failedForNow.add(key);
    this.#depth++;
    try {
      const value = look();
      if (value !== undefined || !this.#circled || this.#depth === 1) this.#found.set(key, value);
      return value;
    } finally {
      if (--this.#depth === 0) {
        this.#failedForNow.clear();
        this.#circled = false;
      }
    }
  }
}
