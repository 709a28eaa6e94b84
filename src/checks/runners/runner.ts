import type { TestReport } from "../engine/proof/test_report.ts";

/** One run of a check's command, as a runner's adapter sees it. */
export interface RunnerJob {
  /** Where the command runs: the project's root, or a copy of it. */
  root: string;
  /** The command, then the package scripts, tasks and rules that it may lead to. */
  commands: string[];
  /** An empty folder outside the project, removed afterwards. */
  scratch: string;
  /** The command's environment, to which an adapter adds what it must. */
  env: Record<string, string>;
  /** Globs of the JUnit files that the config says the command writes. */
  junit: string[];
  /** Run the tests of these files, and as few others as can be had. Some may not exist. */
  only?: string[];
  /** For runners that can, in place of `only`: run all but these files, or these tests of them. */
  spared?: Record<string, true | string[]>;
  /** Files to run before the others, where the runner has no such order of its own. */
  first?: string[];
  /** Note in this empty folder what each test runs. */
  traces?: string;
  /** Go on past failed tests and end as if they had passed, so that `a && b` reaches `b`. */
  carryOn: boolean;
  /** In a copy: the root that it was made from, whose dependencies it borrows. */
  original?: string;
}

/** An adapter's part in one job. */
export interface Observer {
  /** Given the command's output as it comes, for runners that are read from it. */
  onOutput?(text: string, stream: "stdout" | "stderr"): void;
  /** What ran, once the command has ended. `undefined` if this runner never started. */
  report(): TestReport | undefined | Promise<TestReport | undefined>;
}

/** Readies a job so that one family of runners tells of each test, if it may be among them. */
export type Runner = (job: RunnerJob) => Observer | undefined;
