import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import type { EngineContext } from "../../../../core/engine/context.ts";
import { ensureStateDir } from "../../../../core/engine/state_files.ts";
import { ifPresent, keepNewest, removeIfPresent } from "../../../../lib/files.ts";
import { sha256 } from "../../../../lib/hash.ts";
import type { Unit } from "../units/unit.ts";

/** Rises whenever the same run would be recorded otherwise, so that older records are not found. */
const VERSION = 2;
const MAX_FILES = 200;
/** A suite that would need more is chosen from by the graph alone. */
const MAX_BYTES = 64_000_000;

/** What a test, or something that several rest on, did. */
export interface Footprint {
  /** Positions in its run's `parts`. */
  parts: number[];
  /** Positions in its run's `footprints`. */
  restsOn: number[];
  /** Whether it started a process, which may have run anything. */
  opaque?: true;
}

/** One run, as far as it is still the latest of some test. */
export interface RecordedRun {
  at: number;
  /** The hash of each file that was loaded or read, or "" if it changed meanwhile. */
  files: Record<string, string>;
  /** By `partOf`: the functions that ran, and the files that were loaded or read. */
  parts: string[];
  footprints: Footprint[];
}

/** What the runs of one command showed. It names files by their content, so worktrees share it. */
export interface TestRecord {
  runs: Record<string, RecordedRun>;
  /** The units of each version of a file, by its hash. */
  units: Record<string, Unit[]>;
  /** Each file's tests, with the run and footprint of those that ran. A file as a whole is "". */
  suites: Record<string, [name: string, run?: string, footprint?: number][]>;
}

/** How a command last failed in a worktree. */
export interface LastFailures {
  /** Test files, or folders of tests that did not build. */
  places: string[];
  /** Whether it failed at all, as a step before the tests may. */
  hasFailed: boolean;
}

/** A value that is kept in the state folder only to spare work. A damaged one is absent. */
export class Kept<Value> {
  readonly #path: string;

  constructor(private readonly context: EngineContext, key: string) {
    this.#path = join(context.stateDir, "affected", sha256(`${VERSION} ${key}`).slice(0, 24));
  }

  read(): Value | undefined {
    const bytes = ifPresent(() => Deno.readFileSync(this.#path));
    try {
      return bytes && JSON.parse(gunzipSync(bytes).toString());
    } catch (error) {
      if (String((error as { code?: string }).code).startsWith("Z_")) return undefined;
      throw error;
    }
  }

  write(value: Value | undefined): void {
    const json = JSON.stringify(value);
    if (!json || json.length > MAX_BYTES) return void removeIfPresent(this.#path);
    const folder = join(this.context.stateDir, "affected");
    ensureStateDir(this.context);
    Deno.mkdirSync(folder, { recursive: true });
    const draft = join(folder, crypto.randomUUID());
    Deno.writeFileSync(draft, gzipSync(json, { level: 1 }));
    Deno.renameSync(draft, this.#path);
    keepNewest(folder, MAX_FILES);
  }
}

/** The record of a command's tests. */
export function recordOf(context: EngineContext, command: string): Kept<TestRecord> {
  return new Kept(context, `record ${command}`);
}

/** A command's last failures in this worktree. */
export function failuresOf(context: EngineContext, command: string): Kept<LastFailures> {
  return new Kept(context, `failures ${context.root} ${command}`);
}
