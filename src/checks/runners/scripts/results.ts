import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { projectPath, readProjectText } from "../../../lib/files.ts";
import { clip } from "../../../lib/text/phrases.ts";
import type { TestResult, TestStatus } from "../../engine/proof/test_report.ts";
import type { RunnerJob } from "../runner.ts";
import type { HookJob } from "./hooks.ts";

const MESSAGE_CHARACTERS = 4_000;
const DEPENDENCY = /(^|\/)(node_modules|site-packages|dist-packages|\.venv|\.yarn)\//;

const HOLLOW_BODIES = {
  unentered: "its body is never entered",
  /** The runner got as far as calling it, so this holds for a failed test too. */
  unseen: "its body is not seen to run",
  unfinished: "its body does not finish",
  threw: "its body throws",
};

/** How a test's own function ended, whatever its runner says. */
type BodyState = keyof typeof HOLLOW_BODIES | "returned";
type Frame = [file: string, line: number];

/** A test as a hook tells of it, with absolute paths. */
export interface JournaledTest {
  suite: string;
  /** Those of the suites around it, then its own. */
  titles: string[];
  /** As its source spells it, where that is not the last of `titles`. */
  title?: string;
  file?: string;
  line?: number | null;
  /** The stack of its declaration, where the runner has no file and line. */
  declared?: Frame[];
  status: TestStatus;
  /** Absent where it could not be watched. */
  body?: BodyState | null;
  /** The assertion functions that passed on a falsehood afterwards. */
  disarmed?: string[];
  message?: string;
  /** The stack of its failure, innermost first. */
  frames?: Frame[];
}

function hollownessOf({ status, body, disarmed }: JournaledTest): string | undefined {
  if (status === "skipped") return undefined;
  if (disarmed?.length) return `${disarmed.join(", ")} cannot fail`;
  const isAsReported = body === "returned" || (status === "failed" && body !== "unseen");
  return body && !isAsReported ? HOLLOW_BODIES[body] : undefined;
}

/** Turns what the hooks say into results that are the same in any folder. */
export function resultsIn(hookJob: HookJob, job: RunnerJob) {
  const roots = [...new Set([hookJob.root, job.root, hookJob.original, job.original])]
    .filter((root) => root !== undefined);
  const spellings = roots.flatMap((
    root,
  ) => [root, root.replaceAll(sep, "/"), pathToFileURL(root).href])
    .sort((a, b) => b.length - a.length).map(RegExp.escape);
  const anyRoot = new RegExp(`(?:${spellings.join("|")})(?:([\\\\/])|(?![\\w-]))`, "g");
  const withoutRoot = (text: string) => text.replace(anyRoot, (_, slash) => slash ? "" : ".");

  const paths = new Map<string, string | undefined>();
  const inProject = (path: string) => {
    if (!paths.has(path)) {
      paths.set(
        path,
        roots.map((root) => projectPath(root, path)).find((found) => found !== undefined),
      );
    }
    return paths.get(path);
  };
  const pathOf = (path: string) => isAbsolute(path) ? (inProject(path) ?? path) || "." : path;
  const textOf = (text: string) =>
    clip(withoutRoot(stripVTControlCharacters(text)).trim(), MESSAGE_CHARACTERS);
  const ownFrames = (frames: Frame[] = []) =>
    frames.flatMap(([path, line]) => {
      const file = inProject(path);
      return file && !DEPENDENCY.test(file) ? [{ file, line }] : [];
    });

  const sources = new Map<string, string>();
  const spells = (file: string, title: string) => {
    if (!sources.has(file)) sources.set(file, readProjectText(hookJob.root, file) ?? "");
    return sources.get(file)!.includes(title);
  };

  function declarationOf(
    test: JournaledTest,
    suite: string,
    title: string,
  ): { file: string; line?: number } {
    const frames = ownFrames(test.file ? [[test.file, test.line ?? 0]] : test.declared);
    // A helper that wraps `it` is not where a test is declared, but one with shared tests is.
    const frame = frames.find(({ file }) => file === suite || spells(file, title));
    const line = test.file ? frame?.line : frame?.line ?? test.line;
    return { file: frame?.file ?? suite, ...line ? { line } : {} };
  }

  function resultOf(test: JournaledTest): TestResult {
    const suite = pathOf(test.suite);
    const titles = test.titles.map((title) => withoutRoot(String(title)));
    const title = test.title ?? titles.at(-1)!;
    const hollow = hollownessOf(test);
    const [place] = ownFrames(test.frames);
    return {
      suite,
      name: titles.join(" > "),
      title,
      ...declarationOf(test, suite, title),
      status: test.status,
      ...hollow && { hollow },
      ...test.message === undefined ? {} : { message: textOf(test.message) },
      ...place && { place: `${place.file}:${place.line}` },
    };
  }

  return { pathOf, textOf, resultOf };
}
