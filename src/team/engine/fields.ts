import { sha256 } from "../../lib/hash.ts";
import type { SharedMemory } from "./item.ts";

/** A hash of each part of a memory that can change apart from the rest, by a hash of its name. */
export type FieldHashes = Record<string, string>;

const METADATA = "metadata.";

/** The hashes by which a later merge tells which fields changed. */
export function hashFields(memory: SharedMemory): FieldHashes {
  const hashes = [...fieldsOf(memory)].filter(([, value]) => value !== undefined)
    .map(([name, value]) => [keyOf(name), hashOf(name, value)!]);
  return Object.fromEntries(hashes.sort());
}

/**
 * Merges two versions field by field. Where both changed one field of `base`, the later version
 * gives it, so that every member comes to the same result, and the other is returned as `loser`.
 */
export function mergeFields(
  base: FieldHashes,
  ours: SharedMemory,
  theirs: SharedMemory,
): { merged: SharedMemory; loser?: SharedMemory } {
  const [our, their] = [fieldsOf(ours), fieldsOf(theirs)];
  const oursIsLater = ours.updatedAt === theirs.updatedAt
    ? JSON.stringify(hashFields(ours)) > JSON.stringify(hashFields(theirs))
    : ours.updatedAt > theirs.updatedAt;
  const [later, earlier] = oursIsLater ? [ours, theirs] : [theirs, ours];
  let loser: SharedMemory | undefined;
  const fields = [...new Set([...our.keys(), ...their.keys()])].map((name) => {
    const [a, b] = [hashOf(name, our.get(name)), hashOf(name, their.get(name))];
    const before = base[keyOf(name)];
    if (a === b || a === before) return [name, their.get(name)] as const;
    if (b === before) return [name, our.get(name)] as const;
    loser = earlier;
    return [name, (oursIsLater ? our : their).get(name)] as const;
  });
  const { text, ...rest } = Object.fromEntries(fields.filter(([name]) => !isMetadata(name)));
  const metadata = fields.filter(([name, value]) => isMetadata(name) && value !== undefined)
    .map(([name, value]) => [name.slice(METADATA.length), value]);
  const merged = {
    ...later,
    ...text as object,
    ...rest,
    metadata: metadata.length > 0 ? Object.fromEntries(metadata) : undefined,
  };
  return { merged, loser };
}

function fieldsOf({ type, content, retired, citations, facts, metadata = {} }: SharedMemory) {
  return new Map<string, unknown>([
    ["text", { type, content }],
    ["retired", retired],
    ["citations", citations],
    ["facts", facts],
    ...Object.entries(metadata).map(([key, value]) => [METADATA + key, value] as const),
  ]);
}

function isMetadata(name: string): boolean {
  return name.startsWith(METADATA);
}

function keyOf(name: string): string {
  return isMetadata(name) ? sha256(name).slice(0, 16) : name;
}

function hashOf(name: string, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  // Two members who confirm the same code do so at different times, and that is no conflict.
  const timeless = (key: string, part: unknown) => key === "at" ? undefined : part;
  return sha256(JSON.stringify(value, name === "citations" ? timeless : undefined)).slice(0, 16);
}
