/** How one test ended. One that was filtered out, or is expected to fail and did, is `skipped`. */
export type TestStatus = "passed" | "failed" | "skipped";

/** One test of one run of a check. Paths are from the root that it ran in, with `/`. */
export interface TestResult {
  /** What it is loaded or built with: its file, Go package's folder, or Cargo target. */
  suite: string;
  /** Its full name there, such as "cart > adds tax". The same on every run and in any folder. */
  name: string;
  /** The last part of its name, as its source spells it where that is known. */
  title: string;
  /** The source file that declares it, or "" if that cannot be told. */
  file: string;
  /** The line of its declaration, counted from 1, where the runner says. */
  line?: number;
  status: TestStatus;
  /** Why a pass would prove nothing, as when its body was never entered. */
  hollow?: string;
  /** Why it failed, in its own words and without a stack trace. */
  message?: string;
  /** Where it failed, as `path:line`. */
  place?: string;
}

/** A suite whose tests did not run, because it did not compile or load. */
export interface UnloadedSuite {
  suite: string;
  message: string;
}

/** What the test runners behind one command said. */
export interface TestReport {
  /** Those that started. With none, the command is known only by its exit code. */
  runners: string[];
  tests: TestResult[];
  unloaded: UnloadedSuite[];
  /** What stopped before its last test, if anything did, such as "mocha" or a file. */
  endedEarly?: string;
  /** Whether a runner failed for a cause that is no test's, such as an error between tests. */
  otherFailure?: string;
  /** Whether every runner hid its tests' failures from the exit code, as `carryOn` asks. */
  carriedOn: boolean;
  /** In a copy: the files of the original, outside its dependencies, that were loaded. */
  leaked: string[];
}
