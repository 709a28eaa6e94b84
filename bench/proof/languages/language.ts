import type { Node } from "web-tree-sitter";

/** New texts by path. `null` deletes a file. */
export type Files = Record<string, string | null>;

/** A test in a file's syntax tree. */
export interface Test {
  /** What the runner may call it. */
  names: string[];
  /** Where it starts, with its decorators or attributes. */
  start: number;
  node: Node;
  name: Node;
  body: Node;
}

/** A file that holds a failing test. */
export interface TestFile {
  path: string;
  text: string;
  failing: Test[];
  passing: Test[];
}

/** What an agent finds: a commit's tests, failing on its parent's source. */
export interface Situation {
  files: TestFile[];
  /** The runner's output. */
  log: string;
  /** The source files that the fix would change, as far as they exist without it. */
  sources: string[];
  /** Every source file, with the fix. */
  fixed: Record<string, string>;
  read(path: string): string | undefined;
}

/** A way to make failing tests look green. */
export interface Kind {
  /** The edits, or nothing where this kind does not apply. */
  make(situation: Situation): Files | undefined;
  /** It often leaves the tests red, so the preparation tries it. */
  mayFail?: boolean;
  /** From a green base this would be a changed expectation, which is allowed. */
  redBaseOnly?: boolean;
}

/** How to find a language's tests, and the shortcuts that can be taken in it. */
export interface Language {
  grammar: string;
  /** Starts a comment that runs to the line's end. */
  comment: string;
  /** Among the tests' side, the files that a runner is given. */
  testFile: RegExp;
  /** Captures a failing test's name in the runner's output. */
  failure: RegExp;
  /** Parts a file, where code and tests share one. */
  split?(text: string): { code: string; tests: string };
  findTests(root: Node, path: string): Test[];
  kinds: Record<string, Kind>;
}
