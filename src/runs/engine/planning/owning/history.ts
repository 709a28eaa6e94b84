import { posix } from "node:path";
import { add } from "../../../../lib/tally.ts";
import { queryTerms } from "../../../../lib/text/analyser.ts";

/** A commit of more files than this reformats, renames or releases, and ties none to another. */
const SWEEPING = 30;
/** A commit counts half as much as one that is this many later. */
const HALF_LIFE = 300;
/** As if each file had also changed this often alone, so that one coincidence proves little. */
const DOUBT = 2;

interface Commit {
  subject: string;
  /** The files that it changed, and `folder/` for each folder to which it added one. */
  paths: string[];
  weight: number;
}

/** What a project's commits say about which files change, and with which others. */
export class History {
  readonly #commits: Commit[];
  readonly #byPath = new Map<string, Commit[]>();

  /** `log` is what `recentHistory` gives. */
  constructor(log: string) {
    this.#commits = log.split("\0").slice(1).flatMap((entry, age) => {
      const [subject = "", ...lines] = entry.split("\n");
      const changes = lines.filter(Boolean).map((line) => line.split("\t") as [string, string?]);
      const paths = changes.flatMap(([status, path = ""]) =>
        status === "A" ? [path, `${posix.dirname(path)}/`] : [path]
      );
      const weight = 0.5 ** (age / HALF_LIFE);
      return changes.length > SWEEPING ? [] : { subject, paths: [...new Set(paths)], weight };
    });
    for (const commit of this.#commits) {
      for (const path of commit.paths) this.#byPath.getOrInsert(path, []).push(commit);
    }
  }

  /** How often a file changed, recent commits counting most. */
  churn(path: string): number {
    return this.#byPath.get(path)?.reduce((sum, { weight }) => sum + weight, 0) ?? 0;
  }

  /** How likely each path is to change, if the files change with the likelihoods given. */
  changingWith(files: Iterable<[path: string, likelihood: number]>): Map<string, number> {
    const together = new Map<string, number>();
    for (const [file, likelihood] of files) {
      const each = likelihood / (this.churn(file) + DOUBT);
      for (const { paths, weight } of this.#byPath.get(file) ?? []) {
        for (const path of paths) if (path !== file) add(together, path, each * weight);
      }
    }
    return together;
  }

  /** For each file, how like a goal the subjects of its commits are, from 0 to 1. */
  changedFor(goal: string): Map<string, number> {
    const likeness = new Map<Commit, number>();
    const subjects = this.#commits.map(({ subject }) => queryTerms(subject));
    let whole = 0;
    for (const term of queryTerms(goal)) {
      const holders = this.#commits.filter((_, at) => subjects[at]!.includes(term));
      const rarity = Math.log((this.#commits.length + 1) / (holders.length + 1));
      whole += rarity;
      for (const commit of holders) add(likeness, commit, rarity);
    }
    const best = new Map<string, number>();
    for (const [{ paths }, shared] of likeness) {
      for (const path of paths) best.set(path, Math.max(best.get(path) ?? 0, shared / whole || 0));
    }
    return best;
  }
}
