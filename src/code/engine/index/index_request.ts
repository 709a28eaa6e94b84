/** What only the host can find out before the index is brought up to date. */
export interface IndexRequest {
  /** The files that git tracks or would track, and nested repositories, each ended by a NUL. Absent outside git. */
  listing?: Uint8Array;
  /** The clones in ignored folders that are not followed. */
  ignoredClones?: string[];
  /** Patterns to leave out, as in `.gitignore`. */
  exclude: string[];
  /** When to stop parsing and answer from what there is. Absent for no limit. */
  timeLimitMs?: number;
}
