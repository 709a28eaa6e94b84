import { join } from "node:path";
import { ensureStateDir } from "../../core/engine/state_files.ts";
import type { Location } from "../../core/project/location.ts";
import { keepNewest, readTextIfPresent, statIfPresent } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";
import { tryJson } from "../../lib/json.ts";
import { DAY_MS } from "../../lib/time.ts";
import { Outcome, type Ran } from "./outcome.ts";

const MAX_KEPT = 60;
const MAX_RUNS_OF_A_TREE = 4;

type Kept = { ran: Ran; files?: string[] }[];

/** The results of one check's tests, by tree. They only spare runs, so all may be deleted. */
export class KeptResults {
  constructor(private readonly location: Location, private readonly check: string) {}

  /** What is known of a tree under a command, the latest first. A day-old environment is in doubt. */
  of(tree: string, command: string): Outcome[] {
    const path = this.#fileOf(tree + command);
    return Date.now() - Number(statIfPresent(path)?.mtime) < DAY_MS ? this.#read(path) : [];
  }

  /** Adds to what is known of a tree. */
  add(tree: string, command: string, outcome: Outcome): void {
    const earlier = outcome.files ? this.of(tree, command) : [];
    this.#write(tree + command, [outcome, ...earlier].slice(0, MAX_RUNS_OF_A_TREE));
  }

  /** The latest whole run of a kind in this worktree, on whatever tree. */
  latest(kind: "sound" | "failing"): Outcome | undefined {
    return this.#read(this.#fileOf(kind))[0];
  }

  /** Keeps a whole run: a `sound` one weakened nothing, so the tests that it skipped may stay so. */
  setLatest(kind: "sound" | "failing", outcome: Outcome): void {
    this.#write(kind, [outcome]);
  }

  #fileOf(key: string): string {
    const { root, stateDir } = this.location;
    return join(
      stateDir,
      "results",
      `${sha256([root, this.check, key].join("\n")).slice(0, 24)}.json`,
    );
  }

  #read(path: string): Outcome[] {
    const kept = tryJson(readTextIfPresent(path)) as Kept | undefined;
    return kept?.map(({ ran, files }) => new Outcome(ran, files)) ?? [];
  }

  #write(key: string, outcomes: Outcome[]): void {
    const folder = join(this.location.stateDir, "results");
    ensureStateDir(this.location);
    Deno.mkdirSync(folder, { recursive: true });
    const kept: Kept = outcomes.map(({ ran, files }) => ({ ran, files }));
    Deno.writeTextFileSync(this.#fileOf(key), JSON.stringify(kept));
    keepNewest(folder, MAX_KEPT);
  }
}
