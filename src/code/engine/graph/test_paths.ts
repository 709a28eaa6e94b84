import { languageOf } from "../languages/languages.ts";

const TEST_NAMES = [
  /(?:[._-](?:test|unittest|cy|e2e)s?|[._]spec|\.e2e-spec)\.\w+$/,
  /(?:^|\/)(?:test_[^/]*\.(?:py|rb|sh|c|cc|cpp)|tests?\.(?:[cm]?[jt]s|py|rs|sh))$/,
  /(?:\wTests?|[a-z]IT)\.(?:java|kt|scala|cs|php|swift|cpp)$|\wSpec\.(?:kt|scala|swift)$|\wSuite\.scala$/,
];
/** Runners for these languages take any file in a test folder, whatever its name. */
const IN_TEST_FOLDER =
  /(?:^|\/)(?:(?:__tests__|tests?|spec)\/.*\.(?:[cm]?[jt]sx?|sh|c|cc|cpp)|tests\/[^/]*\.rs)$/;
const FIXTURES = /(?:^|\/)(?:_*fixtures_*|testdata)\//;
const SUPPORT =
  /(?:^|\/)(?:_*(?:fixtures?|helpers?|mocks?|support|utils?|setup|common)_*)(?:\/|\.\w+$)/;

/** Whether a file's own name, and not just its folder, says that it is a test. */
export function isNamedAsTest(path: string): boolean {
  return TEST_NAMES.some((name) => name.test(path));
}

/** Whether a test runner would run a file, going by its path. Helpers and fixtures are not run. */
export function isTestPath(path: string): boolean {
  if (!languageOf(path) || FIXTURES.test(path)) return false;
  if (isNamedAsTest(path)) return true;
  const inFolder = IN_TEST_FOLDER.exec(path)?.[0];
  return inFolder !== undefined && !SUPPORT.test(inFolder);
}
