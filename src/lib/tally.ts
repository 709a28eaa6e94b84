/** Adds to a tally. */
export function add<Key>(tally: Map<Key, number>, key: Key, amount: number): void {
  tally.set(key, (tally.get(key) ?? 0) + amount);
}
