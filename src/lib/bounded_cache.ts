/** Keeps values up to a total size, and then starts afresh, which costs a lookup no bookkeeping. */
export class BoundedCache<Key, Value> {
  readonly #entries = new Map<Key, Value>();
  #size = 0;

  constructor(
    private readonly limit: number,
    private readonly sizeOf: (value: Value) => number,
  ) {}

  /** The value that is kept under a key, or else the one that `compute` gives. */
  get(key: Key, compute: () => Value): Value {
    const entries = this.#entries;
    if (entries.has(key)) return entries.get(key)!;
    const value = compute();
    this.#size += this.sizeOf(value);
    if (this.#size > this.limit) {
      entries.clear();
      this.#size = this.sizeOf(value);
    }
    entries.set(key, value);
    return value;
  }
}
