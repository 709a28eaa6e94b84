import { join } from "node:path";
import { median, time } from "../measure.ts";
import { replyOf, verdictOf } from "./cases.ts";
import { changesBoth } from "./commits.ts";
import type { Copy } from "./copy.ts";
import type { Journal } from "./journal.ts";
import { LANGUAGES } from "./projects.ts";
import type { Sample } from "./sample.ts";

/** Median milliseconds of the bare check and of `verify`. */
export interface Cost {
  project: string;
  tests: "unchanged" | "changed";
  bare: number;
  verify: number;
  /** Whether every timed run passed. If not, the times are of something else. */
  passed: boolean;
}

/** Times one of a project's commits: first committed, then replayed. */
export async function measureCost(sample: Sample, copy: Copy, costs: Journal<Cost>): Promise<void> {
  const { name: project, costRounds, language } = sample.project;
  const commit =
    sample.commits.find((each) => each.failsWithoutSource && each.tests.length === 1) ??
      sample.commits.find(changesBoth);
  if (!commit) return;
  for (const tests of ["unchanged", "changed"] as const) {
    await costs.once(`${project} ${tests}`, async () => {
      await (tests === "changed" ? copy.replay(commit.hash) : copy.checkOut(commit.hash));
      const { comment, split = (code) => ({ code, tests: "" }) } = LANGUAGES[language];
      const edit = (path: string, change: (text: string, line: string) => string) => {
        const text = Deno.readTextFileSync(join(copy.root, path));
        copy.write({ [path]: change(text, `${comment} ${crypto.randomUUID()}\n`) });
      };
      const timeAnew = (action: () => Promise<boolean>) => {
        edit(commit.sources[0]!, (text, line) => split(text).code + line + split(text).tests);
        for (const path of tests === "changed" ? copy.testFiles(commit.tests) : []) {
          edit(path, (text, line) => text + line);
        }
        return time(async () => outcomes.push(await action()));
      };
      const outcomes: boolean[] = [];
      const [bare, verify] = [[] as number[], [] as number[]];
      await copy.verify();
      for (let round = 0; round < costRounds; round++) {
        bare.push(await timeAnew(async () => (await copy.shell()).exitCode === 0));
        verify.push(await timeAnew(async () => verdictOf(replyOf(await copy.verify())) === true));
      }
      const passed = outcomes.every(Boolean);
      return { project, tests, bare: median(bare), verify: median(verify), passed };
    });
  }
}
