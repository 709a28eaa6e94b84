import { posix } from "node:path";
import { terms } from "../../../../lib/text/analyser.ts";
import type { Survey } from "../survey.ts";
import { add } from "./history.ts";
import { homeOf } from "./layers.ts";

const TEST_FOLDER = /^(.*?(^|\/)(tests?|spec|e2e|__tests__))\//;

/** The part of a word that a file named after it will have: "inventor" of "inventories". */
export function nameOf(word = ""): string | undefined {
  if (!/^[a-z][a-z\d]{2,}$/.test(word)) return undefined;
  const stem = terms(word)[0]!;
  return word.startsWith(stem) && !stem.endsWith("i") ? stem : stem.slice(0, -1);
}

/** A pattern for the files and folders, named after something, that a folder may come to have. */
export function roomIn({ index }: Survey, folder: string, name: string): string {
  const capitals = index.files.some(({ path }) =>
    posix.dirname(path) === folder && /^[A-Za-z]*[A-Z][a-z]+\w*\.(?!md)/.test(posix.basename(path))
  );
  const spelt = capitals ? `{${name},${name[0]!.toUpperCase()}${name.slice(1)}}` : name;
  return posix.join(folder, `*${spelt}*`);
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
