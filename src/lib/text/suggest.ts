import { distance } from "fastest-levenshtein";

/** A clause that offers the nearest of `known`, or nothing if none is near. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const [nearest] = known
    .map((name) => ({ name, edits: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= Math.max(2, name.length / 4))
    .sort((a, b) => a.edits - b.edits);
  return nearest ? `; did you mean "${nearest.name}"?` : "";
}
