import { setTimeout as sleep } from "node:timers/promises";
import type { Embedder, EngineContext } from "../../core/engine/context.ts";
import { Refusal } from "../../core/errors.ts";
import { lock } from "../../lib/lock.ts";
import type { Sqlite } from "../../lib/sqlite.ts";
import { centreOf, NEUTRAL_TEXTS } from "./centre.ts";
import { type Place, vectorFile, withVectorFile } from "./vector_file.ts";
import { type Likeness, quantized, VectorSet } from "./vector_set.ts";

/** Batches start small, so that a command which ends soon has still stored some. */
const FIRST_BATCH = 4;
/** Some endpoints take no more. */
const LARGEST_BATCH = 32;

/** Options of {@linkcode Vectors.make}. */
export interface MakeOptions {
  /** How long to wait, from when the work began. It then goes on for as long as the process does. */
  patienceMs?: number;
  /** Told how many are left, if this call is the one that starts the work. */
  onProgress?: (left: number) => void;
}

/** Gives the text that has a key, or `undefined` if it has gone. */
type TextOf = (key: string) => string | undefined;

const open = new Map<string, Vectors>();

/**
 * The vectors of one collection of texts, such as a project's memories. A text is known by a key,
 * which must be a hash of it. Methods reject with a `Refusal` if the model cannot be used.
 */
export class Vectors {
  /** Keys that may have no vector yet, the most urgent last. */
  #wanted: string[] = [];
  #set?: Promise<VectorSet>;
  #lastRow = 0;
  #work?: { done: Promise<void>; since: number };

  private constructor(
    private readonly place: Place,
    private readonly collection: string,
    private readonly embedder: Embedder,
  ) {}

  /** A collection's vectors, if the call has a model. It is the same object until that changes. */
  static of(context: EngineContext, collection: string): Vectors | undefined {
    const { embedder } = context;
    if (!embedder) return undefined;
    const path = vectorFile(context, collection);
    if (open.get(path)?.embedder.id !== embedder.id) {
      open.set(path, new Vectors(context, collection, embedder));
    }
    return open.get(path);
  }

  /** Names texts that should have vectors. Those named last are made first. */
  want(keys: Iterable<string>): void {
    for (const key of keys) this.#wanted.push(key);
  }

  /** Makes the vectors that are wanted and not stored, and says how many are still to come. */
  async make(
    textOf: TextOf,
    { patienceMs = Infinity, onProgress }: MakeOptions = {},
  ): Promise<number> {
    if (this.#wanted.length > 0) this.#readNew(await this.#loaded());
    if (this.#wanted.length === 0) return 0;
    const { done, since } = this.#work ??= {
      done: this.#makeAll(textOf, onProgress).finally(() => this.#work = undefined),
      since: performance.now(),
    };
    const left = Math.max(0, since + patienceMs - performance.now());
    await Promise.race([done, ...left < Infinity ? [sleep(left, undefined, { ref: false })] : []]);
    return this.#wanted.length;
  }

  /** Compares a text with the collection. `undefined` if the model cannot read it. */
  async likenessTo(text: string): Promise<Likeness | undefined> {
    const [[vector], set] = await Promise.all([this.embedder.embed([text]), this.#loaded()]);
    this.#check(set, vector!);
    return vector!.some(Boolean) ? set.likenessTo(vector!) : undefined;
  }

  async #makeAll(textOf: TextOf, onProgress?: (left: number) => void) {
    // Two servers would otherwise each make all of them.
    using _alone = await lock(`${vectorFile(this.place, this.collection)}.lock`);
    const set = await this.#loaded();
    this.#readNew(set);
    for (let size = FIRST_BATCH; this.#wanted.length > 0; size *= 2) {
      onProgress?.(this.#wanted.length);
      const batch = new Set(this.#wanted.slice(-Math.min(size, LARGEST_BATCH)));
      await this.#makeBatch([...batch], textOf, set);
      this.#wanted = this.#wanted.filter((key) => !batch.has(key));
    }
  }

  async #makeBatch(keys: string[], textOf: TextOf, set: VectorSet): Promise<void> {
    const texts = keys.flatMap((key) => {
      const text = textOf(key);
      return text ? { key, text } : [];
    });
    if (texts.length === 0) return;
    const vectors = await this.embedder.embed(texts.map(({ text }) => text));
    for (const vector of vectors) this.#check(set, vector);
    // One may have been deleted meanwhile, and must then leave no trace.
    const made = texts.map(({ key }, at) => ({ key, vector: quantized(vectors[at]!) }))
      .filter(({ key }) => textOf(key));
    this.#inFile((file) =>
      file.transaction("write", () => {
        const insert = "INSERT OR IGNORE INTO vectors (key, model, vector) VALUES (?, ?, ?)";
        for (const { key, vector } of made) file.run(insert, key, this.embedder.id, vector);
      })
    );
    for (const { key, vector } of made) set.add(key, vector);
  }

  #loaded(): Promise<VectorSet> {
    return this.#set ??= this.#centre().then((centre) => {
      const set = new VectorSet(centre);
      this.#lastRow = 0;
      this.#readNew(set);
      return set;
    }).catch((error) => {
      this.#set = undefined;
      throw error;
    });
  }

  async #centre(): Promise<Float32Array> {
    const { id, embed } = this.embedder;
    const stored = this.#inFile((file) =>
      file.get<{ centre: string }>("SELECT centre FROM centres WHERE model = ?", id)
    );
    if (stored) return Float32Array.from(JSON.parse(stored.centre));
    const centre = centreOf((await embed(NEUTRAL_TEXTS)).map(quantized));
    const text = JSON.stringify([...centre]);
    this.#inFile((file) => file.run("INSERT OR REPLACE INTO centres VALUES (?, ?)", id, text));
    return centre;
  }

  /** Takes in what any process has stored since the last look. */
  #readNew(set: VectorSet): void {
    const rows = this.#inFile((file) =>
      file.all<{ id: number; key: string; vector: Uint8Array }>(
        "SELECT id, key, vector FROM vectors WHERE id > ? AND model = ? ORDER BY id",
        this.#lastRow,
        this.embedder.id,
      )
    );
    for (const { key, vector: { buffer, byteOffset, length } } of rows) {
      set.add(key, new Int8Array(buffer, byteOffset, length));
    }
    this.#lastRow = rows.at(-1)?.id ?? this.#lastRow;
    this.#wanted = [...new Set(this.#wanted)].filter((key) => !set.has(key));
  }

  /** An endpoint may come to serve another model under the same name. */
  #check(set: VectorSet, { length }: Float32Array): void {
    if (length === 0 || length === set.dimensions) return;
    const { id } = this.embedder;
    this.#inFile((file) => {
      for (const table of ["vectors", "centres"]) {
        file.run(`DELETE FROM ${table} WHERE model = ?`, id);
      }
    });
    open.delete(vectorFile(this.place, this.collection));
    throw new Refusal(
      "conflict",
      `Cannot use the vectors of "${id}": it now gives another size, so they will be made again`,
    );
  }

  #inFile<T>(action: (file: Sqlite) => T): T {
    return withVectorFile(this.place, this.collection, action);
  }
}
