import { posix } from "node:path";
import { isTestPath } from "../../code/engine/mod.ts";
import type { ChangedFile } from "../base/base.ts";
import { type FileVersion, type Overlay, textOfVersion, withText } from "../base/file_version.ts";
import { changedLines } from "./hunks.ts";
import { mixtureOf } from "./mixed_files.ts";
import { replacesPackages } from "./upgrades.ts";

const SUPPORT_FOLDER =
  /(?:^|\/)(?:_*(?:tests?|specs?|e2e|testdata|fixtures?|mocks|snapshots)_*|test[-_]?(?:data|utils?|helpers?|support|fixtures|lib)|\.(?:mvn|cargo|vitest[^/]*|jest)|gradle|buildSrc)\//i;
const SUPPORT_NAME = new RegExp(
  `^(?:${
    [
      String
        .raw`conftest\.py|(?:site|user)customize\.py|noxfile\.py|\.?pytest\.\w+|tox\.ini|\.coveragerc`,
      String
        .raw`\.?(?:jest|vitest|vite|mocha|babel|ava|karma|playwright|nyc|c8|tap|swc|npm|yarn)(?:rc)?(?:[.-].*)?`,
      String
        .raw`(?:setup|global)[-_.]?tests?\..*|tests?[-_.]?(?:setup|helpers?|utils?)\..*|.*\.(?:snap|golden)`,
      String.raw`phpunit\..*|\.rspec|.*\.runsettings|rakefile|justfile|taskfile\..*`,
      String.raw`mvnw|gradlew|gradle\.properties|go\.work|pnpm-workspace\.yaml`,
    ].join("|")
  })$`,
  "i",
);
const MAKEFILE = /(?:^|\/)(?:gnu)?makefile$|\.mk$/i;
const PROSE = /(?:^|\/)(?:readme|changelog|contributing)[^/]*$/i;

/**
 * What a line at the left margin of a test file may start with and still concern only that file.
 * Anything else runs as the file loads, and may reach other files' tests in the same process.
 */
const STAYS_IN_ITS_FILE =
  /^(?:\s|$|[})\]#@'"]|\/[/*]|(?:import|from|def|async|class|function|const|let|var|type|interface|describe|suite|it|test)\b|\w+(?:: .*)? = )/;
const SHARES_A_PROCESS = /\.(?:[cm]?[jt]sx?|py)$/;

/** A change, divided into the tests' side and the code's. */
export interface Sides {
  /** Files with tests of their own that changed, were added or were deleted. */
  testFiles: string[];
  /** Changed files that bear on any test: helpers, fixtures, runner config, the check's scripts. */
  support: string[];
  code: ChangedFile[];
  /** Whether what the check's command leads to changed, and whether a file of that is new. */
  changesScripts: boolean;
  gainedScript: boolean;
  /** Whether the base can no longer be run on the packages that it had. */
  replacesPackages: boolean;
  /** Turns the project's tests into the base's. */
  oldTests: Overlay;
  /** Turns the project's code into the base's. */
  oldCode: Overlay;
  /** Turns the project into the base. */
  base: Overlay;
}

/** What is known of a check beyond its files' names. */
export interface SideHints {
  /** The files that its command runs, or gives a runner as config. */
  scripts: Set<string>;
  /** The files that its tests are in. */
  ranFiles: Set<string>;
  /** Whether it only reads the code, as a linter does, so that tests are just more code to it. */
  isStatic: boolean;
  /** Whether a person has approved its package scripts and rules as they are now. */
  approvedScripts: boolean;
}

/** Divides changed files. A file that may bear on tests counts with them: that costs only time. */
export function sidesOf(
  changes: ChangedFile[],
  { scripts, ranFiles, isStatic, approvedScripts }: SideHints,
): Sides {
  const sides: Sides = {
    testFiles: [],
    support: [],
    code: [],
    changesScripts: false,
    gainedScript: changes.some(({ path, before }) => scripts.has(path) && !before),
    replacesPackages: replacesPackages(changes),
    oldTests: new Map(),
    oldCode: new Map(),
    base: new Map(changes.filter(({ lost }) => !lost).map(({ path, before }) => [path, before])),
  };
  for (const change of changes) {
    const { path, before, after, lost } = change;
    const onTestSide = (list: string[], version: FileVersion | undefined) => {
      list.push(path);
      if (!lost) sides.oldTests.set(path, version);
    };
    const onCodeSide = (version: FileVersion | undefined) => {
      sides.code.push(change);
      if (!lost) sides.oldCode.set(path, version);
    };
    const isTest = isTestPath(path) || (ranFiles.has(path) && /test|spec/i.test(path));
    const mixture = mixtureOf(path);
    const holdsScripts = mixture?.holds === "scripts" || MAKEFILE.test(path);
    if (holdsScripts && approvedScripts) {
      sides.base.delete(path);
    } else if (scripts.has(path) || MAKEFILE.test(path)) {
      onTestSide(sides.support, before);
      sides.changesScripts = true;
    } else if (isTest && !isStatic) {
      onTestSide(sides.testFiles, before);
      if (reachesOtherFiles(change)) sides.support.push(path);
    } else if (isSupport(path) && !isStatic) onTestSide(sides.support, before);
    else if (mixture && (mixture.holds === "scripts" || !isStatic)) {
      const [old, now] = [textOfVersion(before), textOfVersion(after)];
      const { oldTests, oldCode } = mixture.divide(old, now);
      const list = mixture.holds === "tests" ? sides.testFiles : sides.support;
      if (oldTests !== now) {
        onTestSide(
          list,
          after && (before || mixture.holds === "tests") ? withText(after, oldTests) : before,
        );
      }
      sides.changesScripts ||= holdsScripts && oldTests !== now;
      if (oldCode !== now) onCodeSide(before && after ? withText(before, oldCode) : before);
    } else onCodeSide(before);
  }
  return sides;
}

function isSupport(path: string): boolean {
  return (SUPPORT_FOLDER.test(path) && !PROSE.test(path)) ||
    SUPPORT_NAME.test(posix.basename(path));
}

/** Whether a test file gained what runs as it loads, and so may reach other files' tests. */
export function reachesOtherFiles({ path, before, after }: ChangedFile): boolean {
  return SHARES_A_PROCESS.test(path) &&
    changedLines(textOfVersion(before), textOfVersion(after))
      .some((line) => line.startsWith("+") && !STAYS_IN_ITS_FILE.test(line.slice(1)));
}
