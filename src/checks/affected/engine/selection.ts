/** A file that differs between an earlier tree and the project. A side that lacks it has no bytes. */
export interface Edit {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
  /** Whether it was there, but what it held is not known. */
  lost?: boolean;
  /** Whether it is a test file that gained what may reach other files' tests, as a global hook does. */
  spills?: boolean;
}

/** What a selection needs to know of a check. */
export interface CheckFacts {
  command: string;
  /** The command, then the scripts that it may lead to. */
  commands: string[];
  /** The project's files that those run, or give a runner as config. */
  scripts: string[];
  /** The package that it is confined to, or ".". */
  folder: string;
  /** The folders of all packages, the root among them. */
  packages: string[];
  /** Whether it only reads the code, as a linter does. */
  isStatic: boolean;
  /** Whether the whole suite is sure to follow, so that distant tests may wait for it. */
  defers: boolean;
}

/** Tests that need not run, by file: all of its tests, or those of these names. */
export type Spared = Record<string, true | string[]>;

/** How far a change is from a check. Checks at a lower distance give the earlier verdict. */
interface Reach {
  /** 0 if its own package changed, 1 if a package that it uses did, and so on. */
  distance: number;
}

/** The tests of a check that a change can reach, where those are not all. */
export interface SomeTests extends Reach {
  kind: "some";
  /** Whether earlier runs showed it, or only the code graph. */
  by: "runs" | "graph";
  /** The files with tests to run. It may be empty, and the command's other steps still run. */
  only: string[];
  /** Those of `only` to run first: the last failures, changed tests, and tests that name the change. */
  nearest: string[];
  /** JavaScript's and Python's runners run all but these, so a test that nobody knew of runs too. */
  spared: Spared;
  /** `tests` are those of files that run in part. `deferred` says that the change may reach some. */
  leftOut: { files: number; tests?: number; packages?: string[]; deferred?: true };
}

/** What must run of a check after a change. */
export type Selection =
  | { kind: "none"; why: string }
  | { kind: "whole"; why: string; nearest?: string[] } & Reach
  | SomeTests;
