import { posix } from "node:path";
import { familyOf, isTestPath } from "../../../code/engine/mod.ts";
import { isModule, isProse, servesTests } from "./file_roles.ts";
import { commandsRead, readersOf } from "./readers.ts";
import type { CheckFacts, Edit } from "./selection.ts";
import { isInside, type Workspace } from "./workspace.ts";

/** The languages whose runners can be told to run some tests only. */
const SELECTABLE = /^(?:script|python|go|rust|jvm)$/;
/** Among tests these are read by tools, which no test names. */
const SETTINGS =
  /(?:^|\/)(?:\.[^/]*|[^/]*\.(?:ini|opts|toml|lock|properties)|[tj]sconfig[^/]*|package[^/]*\.json|requirements[^/]*|go\.(?:mod|sum))$/;

/** The settings of tools that run no test, and the commands that may run those tools. */
const FOR_OTHER_TOOLS =
  /(?:^|\/)\.?(?:eslint|prettier|stylelint|markdownlint|golangci|goreleaser|pre-commit|readthedocs|codecov)(?:rc|ignore|[.-]config)?(?:\.(?:json|ya?ml|toml))?$/;
const RUNS_OTHER_TOOLS =
  /lint|prettier|format|fmt|golangci|goreleaser|pre-commit|\b(?:xo|standard|gts|tox|nox)\b/;

/** The edits that can reach a check, by the way in which they do. */
export interface Inputs {
  /** Modules and tests. */
  code: Edit[];
  /** Fixtures and prose, and the modules that may read them. */
  data: Edit[];
  readers: string[];
  /** Why it cannot be told which tests some edit bears on. */
  doubt?: string;
  /** The fewest steps from package to package, or `Infinity` if no edit reaches the check. */
  distance: number;
}

/** Sorts edits for one check. `wasRead` has the files that its tests are known to have read. */
export function inputsOf(
  workspace: Workspace,
  check: CheckFacts,
  edits: Edit[],
  wasRead: Set<string>,
): Inputs {
  const { texts } = workspace;
  const inputs: Inputs = { code: [], data: [], readers: [], distance: Infinity };
  const reaches = (path: string) => {
    const distance = isInside(check.folder, path) ? 0 : Math.min(
      ...workspace.reachOf(path).entries().filter(([folder]) => isInside(check.folder, folder))
        .map(([, distance]) => distance),
    );
    inputs.distance = Math.min(inputs.distance, distance);
    return distance < Infinity;
  };
  const doubt = (path: string) => inputs.doubt ??= `${path} may bear on any test`;
  const isSelectable = (path: string) => isModule(path) && SELECTABLE.test(familyOf(path)!);
  const addReaders = (paths: string[]) => {
    for (const path of paths.filter(reaches)) {
      if (isSelectable(path)) inputs.readers.push(path);
      else doubt(path);
    }
  };

  const addProse = (edit: Edit) => {
    const { path } = edit;
    if (commandsRead(check, texts, path)) {
      inputs.distance = Math.min(inputs.distance, isInside(check.folder, path) ? 0 : 1);
      inputs.doubt ??= `its command may read ${path}`;
      return;
    }
    // A linter runs its config, but none of the code.
    addReaders(readersOf(texts, path).filter((other) => !check.isStatic || !isSelectable(other)));
    if (!wasRead.has(path)) return;
    inputs.data.push(edit);
    inputs.distance = 0;
  };
  const addModule = (edit: Edit) => {
    const { path, spills } = edit;
    if (spills) inputs.doubt ??= `${path} now does more as it loads, which other tests may see`;
    inputs.code.push(edit);
    // A program among the tests may be run by its path.
    if (servesTests(path) && !isTestPath(path)) {
      addReaders(readersOf(texts, path).filter(servesTests));
    }
  };
  const addOther = (edit: Edit) => {
    const { path } = edit;
    const isFixture = servesTests(path) && !familyOf(path) && !SETTINGS.test(path);
    const readers = isFixture ? [...readersOf(texts, path), ...snapshotted(texts.paths, path)] : [];
    if (readers.length === 0) doubt(path);
    addReaders(readers);
    inputs.data.push(edit);
  };

  const onlyTests = !check.isStatic && !RUNS_OTHER_TOOLS.test(check.commands.join());
  for (const edit of edits) {
    if (isProse(edit.path) || (onlyTests && FOR_OTHER_TOOLS.test(edit.path))) addProse(edit);
    else if (reaches(edit.path)) (isSelectable(edit.path) ? addModule : addOther)(edit);
  }
  inputs.readers = [...new Set(inputs.readers)];
  return inputs;
}

/** The test that a snapshot is named after, and for Go's test data the tests beside that folder. */
function snapshotted(paths: string[], path: string): string[] {
  const test = path.replace(/__snapshots__\/(.+)\.snap$/, "$1");
  const home = /^(?:(.*?)\/)?testdata\//.exec(path);
  return paths.filter((other) =>
    (other === test && test !== path) ||
    (home && other.endsWith("_test.go") && posix.dirname(other) === (home[1] ?? "."))
  );
}
