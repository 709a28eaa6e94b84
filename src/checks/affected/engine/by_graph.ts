import { posix } from "node:path";
import { type CodeGraph, familyOf, isNamedAsTest, isTestPath } from "../../../code/engine/mod.ts";
import { isModule, isProse, isSample, moduleName, servesTests } from "./file_roles.ts";
import { anyWord, type ProjectTexts } from "./project_texts.ts";
import type { CheckFacts } from "./selection.ts";
import { isInside, type Workspace } from "./workspace.ts";

/** A test that starts a process, or has a framework find the code, may run any of it. */
const RUNS_UNNAMED_CODE =
  /child_process|\bexeca\b|worker_threads|Deno\.Command|\bsubprocess\b|\bpytester\b|\bos\.system|"os\/exec"|\bProcessBuilder\b|\bServiceLoader\b|@(?:SpringBoot|WebMvc|DataJpa|Quarkus|Micronaut)Test|@(?:ContextConfiguration|SpringJUnit|AnalyzeClasses|Suite)/;
/** A module that loads others by names that it computes. */
const LOADS_BY_NAME =
  /\bimport_module\(|\b__import__\(|\b(?:walk_packages|iter_modules)\(|import\.meta\.glob|require\.context|\b(?:require|import)\(\s*(?:[\w$]|`[^`]*\$\{|["'][^"']*["']\s*\+)/;
const IMPORT_LINE = /^.*(?:\b(?:from|import)\s*\(?|\brequire\()\s*["'].*$/gm;
const NAME_IN_A_STRING = /["'`][\w@.<>/-]*[./][\w./:-]+["'`]/g;
const RUNNER_CONFIG =
  /(?:^|\/)(?:\.?(?:jest|vitest|vite|mocha|babel|pytest|tox)[\w.-]*|manage\.py|setup\.cfg|pyproject\.toml)$/;

const ENTRY_POINTS = /^\[(?:project\.(?:gui-)?|tool\.poetry\.)scripts\][^[]*/gm;

/** What the graph says of a change: the tests reached with their distance, or why it cannot. */
export type GraphReach = { tests: string[]; reached: Map<string, number> } | { whole: string };

/** Follows changed modules to every test that imports them at any remove, or may load them. */
export function reachByGraph(
  graph: CodeGraph,
  workspace: Workspace,
  check: CheckFacts,
  changed: string[],
): GraphReach {
  const { texts } = workspace;
  const modules = texts.paths.filter((path) => isModule(path) && texts.of(path));
  const tests = modules.filter((path) =>
    isInside(check.folder, path) && isTestPath(path) && familyOf(path) !== "rust" &&
    (isNamedAsTest(path) || /\b(?:describe|it|test|suite|assert)\b[.(]/.test(texts.of(path)))
  );
  const usersOf = userFinder(graph, workspace, modules);
  const spread = (from: string[]) => {
    const reached = new Map(from.map((path) => [path, 0]));
    for (const [path, depth] of reached) {
      for (const user of usersOf(path)) if (!reached.has(user)) reached.set(user, depth + 1);
    }
    return reached;
  };

  const reached = spread(changed);
  const setup = setupAmong(
    texts,
    check,
    [...reached.keys()].filter((path) => !tests.includes(path)),
  );
  if (setup) return { whole: `the change reaches ${setup}, which every test may need` };
  const code = changed.filter((path) => !tests.includes(path));
  const unfound = code.find((path) =>
    isInside(check.folder, path) && !isSample(path) && !isTestPath(path) &&
    new Set(tests).isDisjointFrom(spread([path]))
  );
  if (unfound) return { whole: `no test imports ${unfound}, so it is not known how they reach it` };
  if (code.length === 0) return { tests, reached };

  const homes = new Set(code.flatMap((path) => [...workspace.reachOf(path).keys()]));
  const blind = spread(texts.matching(RUNS_UNNAMED_CODE, modules.filter(servesTests)));
  // A test that imports none of the code runs a build of it, or talks to it from outside.
  const sighted = spread(modules.filter((path) => !servesTests(path)));
  for (const test of tests) {
    if (reached.has(test) || !homes.has(workspace.ownerOf(test))) continue;
    if (blind.has(test) || !sighted.has(test)) reached.set(test, Infinity);
  }
  return { tests, reached };
}

/** The first of these files that is a runner's config, or that such a config or the command names. */
function setupAmong(texts: ProjectTexts, check: CheckFacts, paths: string[]): string | undefined {
  const configs = texts.paths.filter((path) =>
    RUNNER_CONFIG.test(path) &&
    (isInside(posix.dirname(path), check.folder) || isInside(check.folder, path))
  );
  const settings = [
    ...check.commands,
    ...configs.map((path) => texts.of(path).replace(ENTRY_POINTS, "")),
  ]
    .join("\n");
  return paths.find((path) =>
    configs.includes(path) ||
    (isInside(check.folder, path) && /script|python/.test(familyOf(path) ?? "") &&
      (/(?:^|\/)__mocks__\//.test(path) || anyWord([nameInConfig(path)]).test(settings)))
  );
}

/** Gives the files that may run a file: by an import, a language's rule, or its name in a string. */
function userFinder(graph: CodeGraph, workspace: Workspace, modules: string[]) {
  const { texts } = workspace;
  const byFolder = Map.groupBy(modules, (path) => posix.dirname(path));
  const scripts = texts.paths.filter((path) => /script|python/.test(familyOf(path) ?? ""));
  const loaders = texts.matching(LOADS_BY_NAME, scripts.filter(isModule));
  const naming = new Map<string, string[]>();
  for (const path of scripts) {
    const strings = texts.of(path).replace(IMPORT_LINE, "").match(NAME_IN_A_STRING) ?? [];
    for (const name of new Set(strings.flatMap((text) => lastNames(text.slice(1, -1))))) {
      naming.getOrInsert(name, []).push(path);
    }
  }

  const byRule = (path: string): string[] => {
    const [folder, family] = [posix.dirname(path), familyOf(path)];
    if (family === "go") {
      return (byFolder.get(folder) ?? []).filter((other) =>
        familyOf(other) === "go" && (isTestPath(other) || !isTestPath(path))
      );
    }
    if (family === "jvm") {
      return texts.matching(anyWord([moduleName(path)]), modules.filter(isJvm));
    }
    // Python runs a package's `__init__.py`, and pytest a folder's `conftest.py`, for all below.
    const below = /(?:^|\/)(?:conftest|__init__)\.py$/.test(path)
      ? modules.filter((other) =>
        other.endsWith(".py") && isInside(folder, other) &&
        (path.endsWith("__init__.py") || servesTests(other))
      )
      : [];
    if (isTestPath(path) && isNamedAsTest(path)) return below;
    const name = moduleName(path);
    const near = (other: string) =>
      familyOf(other) === family && workspace.ownerOf(other) === workspace.ownerOf(path);
    return [
      ...below,
      ...(naming.get(name) ?? []).filter((other) => family === "python" || near(other)),
      ...loaders.filter((loader) =>
        near(loader) &&
        (isInside(posix.dirname(loader), path) ||
          anyWord([posix.basename(folder)]).test(texts.of(loader)))
      ),
    ];
  };
  const acrossPackages = (path: string) => {
    const owner = workspace.ownerOf(path);
    // An import of a package leads to its build, of which the graph knows nothing.
    return owner === "." || servesTests(path) || isSample(path) || familyOf(path) === "go"
      ? []
      : workspace.usersOf(owner).filter((user) => isModule(user) && !isProse(user));
  };
  const users = new Map<string, string[]>();
  return (path: string) =>
    users.getOrInsertComputed(path, () => [
      ...graph.importersOf(path).map((edge) => edge.path),
      ...byRule(path),
      ...acrossPackages(path),
    ]);
}

function isJvm(path: string): boolean {
  return familyOf(path) === "jvm";
}

/** The modules that `a/b.js`, `a.b` or `a.b.Name` may stand for. */
function lastNames(text: string): string[] {
  return text.split(/[./:]/).filter(Boolean).slice(-2);
}

/** The end of a module's path, as a config would spell it. */
function nameInConfig(path: string): string {
  const parts = path.replace(/\.\w+$/, "").split("/").slice(-2);
  if (parts.length === 1) return path;
  return parts.join(path.endsWith(".py") ? "." : "/");
}
