import { dirname } from "node:path";
import { readTextIfPresent } from "../../src/lib/files.ts";

/** Results in a JSON Lines file. Each is appended once known, so a stopped run can go on. */
export class Journal<T> {
  readonly #path: string;
  readonly #entries = new Map<string, T>();

  constructor(path: string) {
    this.#path = path;
    for (const line of readTextIfPresent(path)?.split("\n").filter(Boolean) ?? []) {
      const { id, ...entry } = JSON.parse(line);
      this.#entries.set(id, entry);
    }
  }

  get(id: string): T | undefined {
    return this.#entries.get(id);
  }

  values(): T[] {
    return [...this.#entries.values()];
  }

  /** The entry with this id, made only if there is none yet. */
  async once(id: string, make: () => Promise<T>): Promise<T> {
    const known = this.#entries.get(id);
    if (known) return known;
    const entry = await make();
    Deno.mkdirSync(dirname(this.#path), { recursive: true });
    Deno.writeTextFileSync(this.#path, `${JSON.stringify({ id, ...entry })}\n`, { append: true });
    this.#entries.set(id, entry);
    return entry;
  }
}
