import { posix } from "node:path";
import { terms } from "../../../../lib/text/analyser.ts";
import type { Request } from "../reading/request.ts";
import type { Survey } from "../survey.ts";
import { add } from "../../../../lib/tally.ts";
import { homeOf } from "./layers.ts";

const MOST_NAMES = 2;
const TEST_FOLDER = /^(.*?(^|\/)(tests?|spec|e2e|__tests__))\//;

/** The parts of words that a goal's new files will be named with: "inventor" of "inventories". */
export function namesOf({ subject: { absent, wanted }, unread }: Request): string[] {
  const words = absent.length > 0 ? absent.slice(0, MOST_NAMES) : wanted.slice(0, 1);
  return words.filter((word) => /^[a-z][a-z\d]{2,}$/.test(word) && !unread.includes(word))
    .map((word) => {
      const stem = terms(word)[0]!;
      return word.startsWith(stem) && !stem.endsWith("i") ? stem : stem.slice(0, -1);
    });
}

/** A pattern for a file or folder whose name holds one of these. */
export function namedAfter(names: string[]): string {
  return names.length > 1 ? `*{${names.join()}}*` : `*${names[0]}*`;
}

/** A pattern for what a folder may come to have under these names, if there are any. */
export function roomIn({ index }: Survey, folder: string, names: string[]): string[] {
  const hasCapitals = folder.endsWith("components") ||
    index.files.some(({ path }) =>
      posix.dirname(path) === folder && /^[A-Z][a-z]+\w*\.(?!md)/.test(posix.basename(path))
    );
  const capitalised = hasCapitals
    ? names.map((name) => name[0]!.toUpperCase() + name.slice(1))
    : [];
  return names.length > 0 ? [posix.join(folder, namedAfter([...names, ...capitalised]))] : [];
}

/** The folder of tests that is nearest to a file, or the usual one if its package has none. */
export function testFolderFor({ tests, stack }: Survey, path: string): string {
  const inFolders = (home: string) =>
    tests.filter((test) => homeOf(test, stack) === home).flatMap((test) =>
      TEST_FOLDER.exec(test)?.[1] ?? []
    );
  return commonest(inFolders(homeOf(path, stack))) ?? commonest(inFolders(".")) ??
    posix.join(homeOf(path, stack), /\.(java|kt)$/.test(path) ? "src/test" : "tests");
}

/** The value that a list has most often. */
export function commonest(values: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const value of values) add(counts, value, 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
