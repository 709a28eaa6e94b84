import type { ChangedFile } from "../base/base.ts";
import {
  type FileVersion,
  type Overlay,
  readVersion,
  textOfVersion,
  withText,
} from "../base/file_version.ts";
import type { TestResult } from "../engine/proof/test_report.ts";
import { changedLines, hunksBetween, type LineRange, spliced } from "./hunks.ts";
import { declarationsOf, rangeOfTest, similarity, wordsOf } from "./test_source.ts";

/** How alike two tests' words must be for one to be the other, renamed or moved. */
const LEAST_LIKENESS = 0.5;
/** Past this many pairs, as when a whole suite moves, only tests of one title are compared. */
const MAX_PAIRS = 250_000;

/** Which version of the tests. */
export type Form = "old" | "now";

/** A test as it was, and what stands for it now, if anything does. */
export interface TestPair {
  old: TestResult;
  now?: TestResult;
}

/** What a change did to the source of tests. */
export class TestEdits {
  readonly #changes: Map<string, ChangedFile>;
  readonly #lines = new Map<string, string[]>();
  readonly #ranges = {
    old: new Map<TestResult, LineRange | undefined>(),
    now: new Map<TestResult, LineRange | undefined>(),
  };

  constructor(private readonly root: string, changes: ChangedFile[]) {
    this.#changes = new Map(changes.map((change) => [change.path, change]));
  }

  /** Whether the file of a test changed at all. */
  touchesFileOf({ file }: TestResult): boolean {
    return this.#changes.has(file);
  }

  /** A test's own source, or its whole file's if it cannot be found there. */
  sourceOf(test: TestResult, form: Form): string {
    const { start, end } = this.#rangeOf(test, form) ?? {};
    return this.#linesOf(test.file, form).slice(start, end).map((line) => line.trim()).join("\n");
  }

  /** `path:line` of a test, as far as that is known. */
  placeOf(test: TestResult, form: Form): string | undefined {
    const range = this.#rangeOf(test, form);
    return range ? `${test.file}:${range.start + 1}` : test.file || undefined;
  }

  /** The lines of a test that changed. */
  linesOf({ old, now }: TestPair): string[] {
    if (!this.touchesFileOf(old) && (!now || now.file === old.file)) return [];
    return changedLines(this.sourceOf(old, "old"), now ? this.sourceOf(now, "now") : "")
      .filter((line) => line.length > 1);
  }

  /** Whether a test that no longer runs is still written somewhere, outside a comment. */
  isStillWritten(test: TestResult, running: TestResult[]): boolean {
    const [head] = declarationsOf(this.#linesOf(test.file, "old"), test.title);
    // One that is not spelled out was generated, perhaps from data that is gone.
    if (!this.touchesFileOf(test)) {
      return head !== undefined || !running.some(({ file }) => file === test.file);
    }
    if (head === undefined) return false;
    const declaration = this.#linesOf(test.file, "old")[head]!.trim();
    const written = [...this.#changes.keys()].flatMap((path) => this.#linesOf(path, "now"))
      .filter((line) => line.trim() === declaration).length;
    return written >
      running.filter((other) => other.title === test.title && this.touchesFileOf(other)).length;
  }

  /** The new test that each old one became, by being renamed, moved or rewritten. */
  successorsOf(olds: TestResult[], added: TestResult[]): Map<TestResult, TestResult> {
    const describe = (form: Form) => (test: TestResult) => ({
      test,
      isFound: this.#rangeOf(test, form) !== undefined,
      words: wordsOf(this.sourceOf(test, form)),
      names: wordsOf(test.name),
      subject: subjectOf(test.title),
    });
    const candidates = olds.length > 0 ? added.map(describe("now")) : [];
    const byTitle = Map.groupBy(candidates, ({ test }) => test.title);
    const isFew = olds.length * added.length <= MAX_PAIRS;
    const pairs = olds.map(describe("old")).flatMap((old) =>
      (isFew ? candidates : byTitle.get(old.test.title) ?? []).flatMap((now) => {
        const isComparable = now.test.file === old.test.file || (old.isFound && now.isFound);
        const ofTitles = now.test.title === old.test.title
          ? LEAST_LIKENESS
          : now.test.file === old.test.file
          ? similarity(old.subject, now.subject) * LEAST_LIKENESS
          : 0;
        const likeness = (isComparable ? similarity(old.words, now.words) : 0) + ofTitles;
        const score = likeness + similarity(old.names, now.names) / 4;
        return likeness >= LEAST_LIKENESS ? { old: old.test, now: now.test, score } : [];
      })
    );
    const successors = new Map<TestResult, TestResult>();
    const taken = new Set<TestResult>();
    for (const { old, now } of pairs.sort((a, b) => b.score - a.score)) {
      if (successors.has(old) || taken.has(now)) continue;
      successors.set(old, now);
      taken.add(now);
    }
    return successors;
  }

  /** What a changed file holds now. */
  versionOf(path: string): FileVersion | undefined {
    return this.#changes.get(path)?.after;
  }

  /**
   * The test files in one form, with only these tests in the other. Where a file is compiled whole,
   * that tells a test which fails from one that merely stands beside a test which does not build.
   */
  graft(pairs: TestPair[], onto: Form, files: Overlay): Overlay {
    const from = onto === "old" ? "now" : "old";
    const grafted = new Map(files);
    for (const [path, own] of Map.groupBy(pairs, ({ old }) => old.file)) {
      const change = this.#changes.get(path);
      const host = files.has(path) ? files.get(path) : change?.after;
      if (!change?.before) continue;
      const [target, source] = [textOfVersion(host).split("\n"), this.#linesOf(path, from)];
      const edits = new Map<number, { range: LineRange; lines: string[] }>();
      for (const pair of own) {
        const taken = pair[from]?.file === path ? this.#rangeOf(pair[from], from) : undefined;
        if (!taken) continue;
        const replaced = pair[onto] && rangeOfTest(target, { ...pair[onto], line: undefined });
        const range = replaced ?? gapFor(taken, source, target);
        if (range) edits.set(taken.start, { range, lines: source.slice(taken.start, taken.end) });
      }
      if (host && edits.size > 0) {
        grafted.set(path, withText(host, spliced(target, [...edits.values()])));
      }
    }
    return grafted;
  }

  #rangeOf(test: TestResult, form: Form): LineRange | undefined {
    const known = this.#ranges[form];
    if (!known.has(test)) {
      // A file that holds code too is run in several mixtures, whose lines differ.
      const line = test.file.endsWith(".rs") ? undefined : test.line;
      known.set(test, rangeOfTest(this.#linesOf(test.file, form), { ...test, line }));
    }
    return known.get(test);
  }

  #linesOf(path: string, form: Form): string[] {
    const key = `${form} ${path}`;
    if (!this.#lines.has(key)) {
      const change = this.#changes.get(path);
      const version = change
        ? change[form === "old" ? "before" : "after"]
        : path
        ? readVersion(this.root, path)
        : undefined;
      this.#lines.set(key, textOfVersion(version).split("\n"));
    }
    return this.#lines.get(key)!;
  }
}

/** The words of a title, in any spelling, without "test" or a generated case's arguments. */
function subjectOf(title: string): Set<string> {
  const words = title.replace(/\[.*/s, "").match(/\p{Lu}?\p{Ll}+|\p{Lu}+|\p{N}+/gu) ?? [];
  return new Set(words.map((word) => word.toLowerCase()).filter((word) => word !== "test"));
}

/** Where lines that only `source` has would stand in `target`. */
function gapFor(
  { start, end }: LineRange,
  source: string[],
  target: string[],
): LineRange | undefined {
  const hunk = hunksBetween(source, target).find(({ old }) => old.start < end && old.end > start);
  return hunk && { start: hunk.now.start, end: hunk.now.start };
}
