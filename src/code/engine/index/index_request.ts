/** What only the host can find out before the index is brought up to date. */
export interface IndexRequest {
  /** The files that git tracks or would track, and nested repositories, each ended by a NUL. Absent outside git. */
  listing?: Uint8Array;
  /** The clones in ignored folders that are not followed. */
  ignoredClones?: string[];
  /** The same in two requests if the project's secrets are, and what git has noted of its files. */
  epoch?: string;
  /** If present, no other listed file has changed in this epoch. Each is ended by a NUL. */
  suspects?: Uint8Array;
  /** Patterns to leave out, as in `.gitignore`. */
  exclude: string[];
  /** When to stop parsing and answer from what there is. Absent for no limit. */
  timeLimitMs?: number;
}
