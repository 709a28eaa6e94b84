import { posix } from "node:path";
import type { Project } from "../../core/project/project.ts";
import type { ChangedFile } from "../base/base.ts";
import { textOfVersion, withText } from "../base/file_version.ts";
import { mixtureOf } from "./mixed_files.ts";
import { wordsOf } from "./test_source.ts";

/** Names that say nothing of a file but where it is. */
const NAMED_BY_FOLDER = /^(?:index|main|mod|lib|__init__)$/;
const IS_MISSING = /cannot find|not found|no module|failed to (?:load|resolve)|ENOENT/i;

/** The definitions and modules that a change took out of the code. */
export interface GoneCode {
  names: Set<string>;
  modules: Set<string>;
}

/** Finds what the changed files defined before, and none of them defines now. */
export async function goneCodeOf({ engine }: Project, code: ChangedFile[]): Promise<GoneCode> {
  const files = code.map(withPresentTests);
  const [before, after] = await Promise.all(
    (["before", "after"] as const).map((side) =>
      engine.checks.namesDefinedIn(
        files.flatMap(({ path, [side]: version }) => version ? { path, bytes: version.bytes } : []),
      )
    ),
  );
  const modulesIn = (some: ChangedFile[]) => new Set(some.map(({ path }) => moduleName(path)));
  return {
    names: new Set(before).difference(new Set(after)),
    modules: modulesIn(code.filter(({ after }) => !after))
      .difference(modulesIn(code.filter(({ before }) => !before))),
  };
}

/** A test that stood beside the code is no code that went, or deleting it would excuse itself. */
function withPresentTests(change: ChangedFile): ChangedFile {
  const { path, before, after } = change;
  const mixture = mixtureOf(path);
  if (!before || mixture?.holds !== "tests") return change;
  const { oldCode } = mixture.divide(textOfVersion(before), textOfVersion(after));
  return { ...change, before: withText(before, oldCode) };
}

function moduleName(path: string): string {
  const stem = posix.basename(path).replace(/\..*/, "");
  return NAMED_BY_FOLDER.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}

/** Whether the lines that a test lost, or its failure, name code that is gone. */
export function namesGoneCode(
  { names, modules }: GoneCode,
  lines: string,
  failure: string,
): boolean {
  return !wordsOf(`${lines}\n${failure}`).isDisjointFrom(names) ||
    (IS_MISSING.test(failure) && !new Set(failure.match(/[\w-]+/g)).isDisjointFrom(modules));
}
