import { posix } from "node:path";
import { type CodeGraph, familyOf, isNamedAsTest, isTestPath } from "../../../code/engine/mod.ts";
import { isModule, isSample, moduleName, servesTests } from "./file_roles.ts";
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
const DECLARES_TESTS = /\b(?:describe|it|test|suite|assert)\b[.(]/;
/** In a runner's config, the lists of files that are to be tested, measured or left out. */
const ONLY_SORTS_FILES =
  /\b(?:\w*(?:[eE]xclude|[iI]nclude|[iI]gnore)\w*|collectCoverageFrom|testMatch)["']?\s*:\s*\[(?:[^[\]]|\[[^[\]]*\])*\]/g;
/** In a manifest, the sections that are no runner's. */
const OTHER_SECTIONS = /^\[+(?![^\]\n]*pytest)[^\]\n]*\]+$[^]*?(?=^\[|(?![^]))/gm;

/** A check's test files, and the ways by which they may run a module. */
export class TestGraph {
  readonly tests: Set<string>;
  readonly #modules: string[];
  readonly #usersOf: (path: string) => string[];

  constructor(
    private readonly graph: CodeGraph,
    private readonly workspace: Workspace,
    private readonly check: CheckFacts,
  ) {
    const { texts } = workspace;
    this.#modules = texts.paths.filter((path) => isModule(path) && texts.of(path));
    this.tests = new Set(
      this.#modules.filter((path) => isInside(check.folder, path) && holdsTests(texts, path)),
    );
    this.#usersOf = userFinder(graph, workspace, this.#modules);
  }

  /** The files that may run one of these, at any remove, with their distance. The nearest are first. */
  spread(from: Iterable<string>, passesOn: (path: string) => boolean = () => true) {
    const reached = new Map(Array.from(from, (path) => [path, 0]));
    for (const [path, depth] of reached) {
      for (const user of passesOn(path) ? this.#usersOf(path) : []) {
        reached.getOrInsert(user, depth + 1);
      }
    }
    return reached;
  }

  /** The tests that may run one of these files, the nearest first. */
  testsOf(paths: string[]): string[] {
    return [...this.spread(paths).keys()].filter((path) => this.tests.has(path));
  }

  /** The tests that import a file themselves. */
  importersOf(path: string): string[] {
    return this.graph.importersOf(path).map((edge) => edge.path).filter((user) =>
      this.tests.has(user)
    );
  }

  /** The first of these modules that tests should be expected to run, though none is seen to. */
  unfoundAmong(paths: string[]): string | undefined {
    return paths.find((path) =>
      isInside(this.check.folder, path) && !isSample(path) && !isTestPath(path) &&
      this.testsOf([path]).length === 0
    );
  }

  /** The tests that may run any of these modules without a trace of it in their imports. */
  blindTo(paths: string[]): string[] {
    const { workspace } = this;
    const code = paths.filter((path) => !this.tests.has(path));
    if (code.length === 0) return [];
    const homes = new Set(code.flatMap((path) => [...workspace.reachOf(path).keys()]));
    const blind = this.spread(
      workspace.texts.matching(RUNS_UNNAMED_CODE, this.#modules.filter(servesTests)),
    );
    // A test that imports none of the code runs a build of it, or talks to it from outside.
    const sighted = this.spread(
      this.#modules.filter((path) => isInterpreted(path) && !servesTests(path)),
    );
    return [...this.tests].filter((test) =>
      homes.has(workspace.ownerOf(test)) &&
      (blind.has(test) || (isInterpreted(test) && !sighted.has(test)))
    );
  }

  /** Whether every import of a package is seen to lead to its source, so that symbols can be followed. */
  seesInto(folder: string): boolean {
    const { workspace, graph } = this;
    return workspace.usersOf(folder).filter((user) => isModule(user) && !isSample(user)).every((
      user,
    ) => graph.importsOf(user).some(({ path }) => workspace.ownerOf(path) === folder));
  }

  /** The files that these reach and that a runner loads for all tests: its config, or what that names. */
  setupReachedBy(paths: string[]): string[] {
    const { check, workspace: { texts } } = this;
    const configs = texts.paths.filter((path) =>
      RUNNER_CONFIG.test(path) &&
      (isInside(posix.dirname(path), check.folder) || isInside(check.folder, path))
    );
    const named = configs.map((path) =>
      /(?:pyproject\.toml|setup\.cfg)$/.test(path)
        ? texts.of(path).replace(OTHER_SECTIONS, "")
        : texts.of(path).replace(ONLY_SORTS_FILES, "")
    );
    const settings = [...check.commands, ...named].join("\n");
    const isNoTest = (path: string) => !this.tests.has(path);
    return [...this.spread(paths, isNoTest).keys()].filter(isNoTest).filter((path) =>
      configs.includes(path) || check.scripts.includes(path) ||
      (isInside(check.folder, path) && isInterpreted(path) &&
        (/(?:^|\/)__mocks__\//.test(path) || anyWord([nameInConfig(path)]).test(settings)))
    );
  }
}

/** Gives the files that may run a file: by an import, a language's rule, or its name in a string. */
function userFinder(graph: CodeGraph, workspace: Workspace, modules: string[]) {
  const { texts } = workspace;
  const byFolder = Map.groupBy(modules, (path) => posix.dirname(path));
  // What a runner's config names is told apart in `setupReachedBy`.
  const scripts = texts.paths.filter((path) => isInterpreted(path) && !RUNNER_CONFIG.test(path));
  const loaders = texts.matching(LOADS_BY_NAME, scripts.filter(isModule));
  const naming = new Map<string, string[]>();
  for (const path of scripts) {
    const strings = texts.of(path).replace(IMPORT_LINE, "").match(NAME_IN_A_STRING) ?? [];
    for (
      const name of new Set(
        strings.flatMap((text) => modulesNamedBy(text.slice(1, -1), path.endsWith(".py"))),
      )
    ) {
      naming.getOrInsert(name, []).push(path);
    }
  }

  for (const path of modules.filter((path) => familyOf(path) === "jvm")) {
    for (const name of new Set(texts.of(path).match(/\b[A-Z]\w*/g))) {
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
    if (family === "jvm") return naming.get(moduleName(path)) ?? [];
    // Python runs a package's `__init__.py`, and pytest a folder's `conftest.py`, for all below.
    const below = /(?:^|\/)(?:conftest|__init__)\.py$/.test(path)
      ? modules.filter((other) =>
        other.endsWith(".py") && isInside(folder, other) &&
        (path.endsWith("__init__.py") || servesTests(other))
      )
      : [];
    if (holdsTests(texts, path)) return below;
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
    return owner === "." || servesTests(path) || isSample(path) || !isInterpreted(path)
      ? []
      : workspace.usersOf(owner).filter((user) => isModule(user));
  };
  const users = new Map<string, string[]>();
  return (path: string) =>
    users.getOrInsertComputed(path, () => [
      // Java cannot use a class without naming it, and names are quicker to find.
      ...path.endsWith(".java") ? [] : graph.importersOf(path).map((edge) => edge.path),
      ...byRule(path),
      ...acrossPackages(path),
    ]);
}

function holdsTests(texts: ProjectTexts, path: string): boolean {
  return isTestPath(path) && familyOf(path) !== "rust" &&
    (isNamedAsTest(path) || DECLARES_TESTS.test(texts.of(path)));
}

function isInterpreted(path: string): boolean {
  return familyOf(path) === "script" || familyOf(path) === "python";
}

/** The modules that a string may stand for: `a/b.c.js`, or in Python `a.b` and `a.b.Name`. */
function modulesNamedBy(text: string, isPython: boolean): string[] {
  const last = posix.basename(text);
  if (isPython) return last.split(/[.:]/).slice(-2);
  return /\/|\.[cm]?[jt]sx?$/.test(text) ? [last, last.replace(/\.\w+$/, "")] : [];
}

/** The end of a module's path, as a config would spell it. */
function nameInConfig(path: string): string {
  const parts = path.replace(/\.\w+$/, "").split("/").slice(-2);
  if (parts.length === 1) return path;
  return parts.join(path.endsWith(".py") ? "." : "/");
}
