import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { toFailure } from "../../../core/errors.ts";
import { type Likeness, Vectors } from "../../../embeddings/engine/mod.ts";
import { count, grouped } from "../../../lib/text/phrases.ts";
import type { Meaning } from "./blend.ts";
import { COLLECTION, dropStaleVectors } from "./stale_vectors.ts";
import { indexEdition, posting, totals } from "./term_index.ts";

/** How long a question waits for vectors that are missing. */
const PATIENCE_MS = 2000;
/** A long task or issue names its subject first, and the model's time grows with each word. */
const QUESTION_CHARACTERS = 300;

/** The memories in use, as far as one process has read them. */
interface Roll {
  edition?: string;
  lastSeq: number;
  keys: Map<number, string>;
  /** Memories of different types may have the same text. */
  postings: Map<string, number[]>;
}

const rolls = new WeakMap<Vectors, Roll>();

/**
 * How alike a text and the memories are. Without `meaning`, words alone must answer. `note` says
 * why, if that is a fault, or how many memories could not be compared yet.
 */
export async function meaningOf(
  context: EngineContext,
  text: string,
): Promise<{ meaning?: Meaning; note?: string }> {
  const { store } = context;
  const vectors = Vectors.of(context, COLLECTION);
  if (!vectors || totals(store).memories === 0) return {};
  try {
    const likeness = await vectors.likenessTo(text.slice(0, QUESTION_CHARACTERS));
    if (!likeness) return {};
    const roll = currentRoll(context, vectors);
    const missing = await vectors.make((key) => textOf(store, key), { patienceMs: PATIENCE_MS });
    const note = `${count(missing, "memory was", "memories were")} searched by words only, ` +
      'having no vector yet. "graphyloop embeddings update" makes them';
    return { meaning: meaningFrom(likeness, roll), note: missing > 0 ? note : undefined };
  } catch (error) {
    return { note: `Searched by words only. ${toFailure(error).message}` };
  }
}

/** Makes every vector that is missing. Returns how many memories there are, if there is a model. */
export async function makeAllVectors(context: EngineContext): Promise<number | undefined> {
  const { store, progress } = context;
  const vectors = Vectors.of(context, COLLECTION);
  if (!vectors) return undefined;
  const { keys } = currentRoll(context, vectors);
  await vectors.make((key) => textOf(store, key), {
    onProgress: (left) => progress(`Making vectors: ${grouped(left)} to go`),
  });
  return keys.size;
}

function meaningFrom(likeness: Likeness, { keys, postings }: Roll): Meaning {
  return {
    to: (seq) => likeness.to(keys.get(seq) ?? ""),
    nearest: (most, accept) =>
      likeness.nearest(most, (key) => postings.get(key)?.some(accept) ?? false)
        .flatMap(({ key, likeness }) =>
          postings.get(key)!.filter(accept).map((value) => ({ seq: posting.seq(value), likeness }))
        ),
  };
}

/** Reads only the new memories, unless others have changed. */
function currentRoll(context: EngineContext, vectors: Vectors): Roll {
  const { store } = context;
  const known = rolls.get(vectors);
  const roll = store.read(() => {
    const edition = indexEdition(store);
    if (known && known.edition === edition) {
      readNew(store, known, vectors);
      // The counts differ if the database was replaced.
      if (known.keys.size === totals(store).memories) return known;
    }
    return readNew(store, { edition, lastSeq: 0, keys: new Map(), postings: new Map() }, vectors);
  });
  if (roll !== known) dropStaleVectors(context);
  rolls.set(vectors, roll);
  return roll;
}

function readNew(store: Store, roll: Roll, vectors: Vectors): Roll {
  const rows = store.all<{ seq: number; digest: string; value: number }>(
    `SELECT seq, digest, posting AS value FROM memory_terms CROSS JOIN memories ON seq = memory
     WHERE memory > ? ORDER BY memory`,
    roll.lastSeq,
  );
  for (const { seq, digest, value } of rows) {
    roll.lastSeq = seq;
    roll.keys.set(seq, digest);
    roll.postings.getOrInsert(digest, []).push(value);
  }
  vectors.want(rows.map(({ digest }) => digest));
  return roll;
}

function textOf(store: Store, key: string): string | undefined {
  return store.get<{ content: string }>("SELECT content FROM memories WHERE digest = ?", key)
    ?.content;
}
