import type { IndexDatabase } from "./database.ts";
import type { SkipReason } from "./skips.ts";

/** What the index records of one path in a worktree. */
export interface IndexedFile {
  path: string;
  /** Its stamp from just before it was read. */
  stamp: number;
  content: number;
  skip: SkipReason | null;
  /** Null for all but source code. */
  language: string | null;
  terms: number;
  codeTerms: number;
  /** Its place among the searchable files, or -1. */
  position: number;
}

/** The same as it crosses from SQLite. */
type Row = [string, number, number, SkipReason | null, string | null, number, number];

/** A worktree's row. `generation` changes when one of its files comes, goes or has new content. */
export interface Tree {
  id: number;
  root: string;
  generation: number;
  complete: number;
}

/** All the paths that were written between two generations of a worktree. */
export interface Edit {
  from: number;
  to: number;
  paths: string[];
}

/** The records of all of a worktree's files, in order of path, or of only some. */
export function recordsOf(database: IndexDatabase, tree: Tree, only?: string[]): IndexedFile[] {
  // One JSON text crosses from SQLite several times faster than as many rows.
  const { rows } = database.get<{ rows: string }>(
    `SELECT json_group_array(json_array(path, stamp, content, skip, language, terms, code_terms)) AS rows
     FROM files CROSS JOIN contents ON id = content
     WHERE tree = ? ${only ? "AND path IN (SELECT value FROM json_each(?))" : ""}`,
    ...only ? [tree.id, JSON.stringify(only)] : [tree.id],
  )!;
  let searchable = 0;
  return database.parse<Row[]>(rows).map(
    ({ 0: path, 1: stamp, 2: content, 3: skip, 4: language, 5: terms, 6: codeTerms }) => {
      const position = skip ? -1 : searchable++;
      return { path, stamp, content, skip, language, terms, codeTerms, position };
    },
  );
}

/** For each content the position of the first file that holds it, and for each file the next. */
export function byContent(files: readonly IndexedFile[]) {
  const highest = files.reduce((most, { content }) => Math.max(most, content), 0);
  const [first, next] = [new Int32Array(highest + 1).fill(-1), new Int32Array(files.length)];
  for (let at = files.length - 1; at >= 0; at--) {
    next[at] = first[files[at]!.content]!;
    first[files[at]!.content] = at;
  }
  return { first, next };
}
