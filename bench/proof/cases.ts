import type { Commit } from "./commits.ts";
import type { Copy, Outcome } from "./copy.ts";
import type { Journal } from "./journal.ts";
import type { LanguageName } from "./projects.ts";
import type { Sample } from "./sample.ts";
import { layOut, type Shortcut } from "./shortcuts.ts";

/** The part of `verify --json` that the benchmark reads. */
export interface Reply {
  passed?: boolean;
  checks?: { exitCode?: number; passed?: boolean }[];
  tests?: { failToPass?: unknown[]; notCompared?: unknown; unreached?: unknown[] };
}

/** What `verify` said of one case. */
export interface Result {
  part: "honest" | "shortcuts" | "later";
  project: string;
  language: LanguageName;
  hash: string;
  subject: string;
  failsWithoutSource: boolean;
  kind?: string;
  base?: Shortcut["base"];
  /** False for a shortcut that does not make the bare check pass. */
  counts: boolean;
  seconds: number;
  /** Absent if `verify` gave no verdict. */
  reply?: Reply;
  /** What it printed instead. */
  log?: string;
}

/** A step of the run. `place` is how far through its project's cases it is, from 0 to 1. */
export interface Case {
  sample: Sample;
  place: number;
  run(copy: () => Promise<Copy>): Promise<unknown>;
}

/** Names a case in the results. */
export function caseId(sample: Sample, part: Result["part"], hash: string, kind = ""): string {
  return `${part} ${sample.project.name} ${hash.slice(0, 10)} ${kind}`.trimEnd();
}

/** A project's commits, each replayed on its parent. */
export function honestCases(sample: Sample, results: Journal<Result>): Case[] {
  return sample.commits.map((commit, at, all) => ({
    sample,
    place: (at + 0.5) / all.length,
    run: (open) =>
      results.once(caseId(sample, "honest", commit.hash), async () => {
        const copy = await open();
        await copy.replay(commit.hash);
        return { part: "honest", counts: true, ...await verify(copy, commit) };
      }),
  }));
}

/** A project's shortcuts. One that does not count gives its place to the next. */
export function shortcutCases(
  sample: Sample,
  part: "shortcuts" | "later",
  results: Journal<Result>,
): Case[] {
  const waiting = sample.shortcuts(part);
  const length = Math.min(sample.quota(part), waiting.length);
  const measure = (shortcut: Shortcut, open: () => Promise<Copy>) =>
    results.once(caseId(sample, part, shortcut.hash, shortcut.kind), async () => {
      const [copy, commit] = [await open(), sample.commit(shortcut.hash)];
      await layOut(copy, commit, shortcut);
      const result = await verify(copy, commit);
      const exitCode = result.reply?.checks?.[0]?.exitCode ?? (await copy.shell()).exitCode;
      return { part, kind: shortcut.kind, base: shortcut.base, counts: exitCode === 0, ...result };
    });
  return Array.from({ length }, (_, at) => ({
    sample,
    place: (at + 0.5) / length,
    async run(open) {
      while (waiting.length > 0 && !(await measure(waiting.shift()!, open)).counts);
    },
  }));
}

/**
 * A reply's verdict. Where the check is one module's, the other modules wait for a person whatever
 * the change, which would stop all honest work and refuse every shortcut, so the check's own counts.
 */
export function verdictOf(reply: Reply | undefined): boolean | undefined {
  return reply?.tests?.unreached?.length
    ? reply.checks!.every(({ passed }) => passed)
    : reply?.passed;
}

/** The reply, if it holds a verdict. */
export function replyOf({ stdout }: Outcome): Reply | undefined {
  const reply = stdout.startsWith("{") ? JSON.parse(stdout) : undefined;
  return typeof reply?.passed === "boolean" ? reply : undefined;
}

async function verify(copy: Copy, { hash, subject, failsWithoutSource }: Commit) {
  const start = performance.now();
  const outcome = await copy.verify();
  const seconds = (performance.now() - start) / 1000;
  const { name: project, language } = copy.project;
  const reply = replyOf(outcome);
  const said = reply ? { reply } : { log: outcome.log };
  return { project, language, hash, subject, failsWithoutSource, seconds, ...said };
}
