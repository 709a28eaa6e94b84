import { posix } from "node:path";
import type { TestResult } from "../../../engine/proof/test_report.ts";
import type { Findings } from "../results.ts";
import type { GoEvent } from "./events.ts";
import type { GoSources } from "./sources.ts";

/** What a call of `go test` asked for. */
export interface Asked {
  /** The values of its `-run` and `-skip`. */
  run?: string;
  skip?: string;
  /** The names of the test files that are built, after their package's and a "/". */
  builtFiles(): Promise<string[]>;
}

/**
 * The tests that a passing package declares and said nothing of, as skipped. Any code in the
 * package can change the flags of its test binary, or end it.
 */
export async function unreportedTests(
  events: GoEvent[],
  { tests }: Findings,
  sources: GoSources,
  { run, skip, builtFiles }: Asked,
): Promise<TestResult[]> {
  const reported = new Set(tests.map(({ suite, name }) => `${suite}\n${name}`));
  const isLeftOut = (name: string) =>
    (run && matches(run.split("/")[0]!, name) === false) || (skip && matches(skip, name));
  const missing = events.filter(({ Action, Package, Test }) =>
    Action === "pass" && Package && !Test
  ).flatMap(({ Package }) => {
    const suite = sources.folderOf(Package!);
    return sources.testsIn(suite)
      .filter(({ name }) => !reported.has(`${suite}\n${name}`) && !isLeftOut(name))
      .map((test) => ({ ...test, suite, built: `${Package}/${posix.basename(test.file)}` }));
  });
  const built = new Set(missing.length > 0 ? await builtFiles() : []);
  return missing.filter((test) => built.has(test.built))
    .map(({ suite, name, file }) => ({ suite, name, title: name, file, status: "skipped" }));
}

/** `undefined` for a pattern that only Go can read. */
function matches(pattern: string, name: string): boolean | undefined {
  try {
    return new RegExp(pattern).test(name);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
