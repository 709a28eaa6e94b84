import { posix } from "node:path";
import { readProjectText } from "../../../lib/files.ts";
import { filesBelow, remembered } from "./layout.ts";

const SOURCE = /\.(java|kt|groovy|scala|cs|fs|vb|php)$/;
const BUILT = /^(target|build|bin|obj|out|vendor)$/;

/** Finds the files that declare classes, among those below a folder of the project. */
export function classSources(root: string, folders = ["."]) {
  const read = remembered((path) => readProjectText(root, path) ?? "");
  const stemOf = (path: string) => posix.basename(path).replace(SOURCE, "");
  let files: string[] | undefined;
  let byStem: Map<string, string[]> | undefined;
  let byDeclaration: Map<string, { path: string }[]> | undefined;
  const enters = (name: string, depth: number) =>
    !/^(\..*|node_modules)$/.test(name) && !(depth === 1 && BUILT.test(name));

  return {
    read,
    /** The file of a class, given its full name, or "" if there is none. */
    fileOf: remembered((qualified) => {
      files ??= folders.flatMap((folder) => filesBelow(root, folder, enters))
        .filter((path) => SOURCE.test(path));
      const parts = qualified.split(/[$+(]/)[0]!.split(/[.\\]/);
      const name = parts.pop()!;
      const isInPackage = (path: string) =>
        (/^\s*(?:package|namespace)\s+([\w.\\]+)/m.exec(read(path))?.[1] ?? "")
          .replaceAll("\\", ".") === parts.join(".");
      byStem ??= Map.groupBy(files, stemOf);
      const named = byStem.get(name)?.find(isInPackage);
      if (named) return named;
      byDeclaration ??= Map.groupBy(
        files.flatMap((path) => classesIn(read(path)).map((name) => ({ name, path }))),
        ({ name }) => name,
      );
      return byDeclaration.get(name)?.map(({ path }) => path).find(isInPackage) ?? "";
    }),
  };
}

/** The names of the classes that a source declares. */
export function classesIn(text: string): string[] {
  return [...text.matchAll(/\b(?:class|object|record)[ \t]+([A-Z]\w*)/g)].map(([, name]) => name!);
}
