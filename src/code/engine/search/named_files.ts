import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import type { Query } from "./query.ts";

/** How a query points at a file. Each figure is at most 1. */
export interface Naming {
  /** By its path, or less surely by its module's dotted name. */
  named: number;
  /** By a stack frame, the more the nearer to where the error arose. */
  frame: number;
  line?: number;
}

/** What stands before a package's own paths once it is installed. */
const INSTALLED =
  /^.*\/(?:(?:site|dist)-packages|node_modules\/(?:@[^/]+\/)?[^/]+|pkg\/mod\/.*@[^/]+|registry\/src\/[^/]+\/[^/]+)\//;
/** Folders that differ between the source and what was built from it. */
const LAYOUT = /^(?:(?:src|lib|dist|build|esm|cjs|main|java|kotlin)\/)+/;
const ENDING = /(?:\/(?:index|mod|__init__))?\.\w+$/;
/** What each frame counts beside the one inside it, and a module's name beside a path. */
const OUTER_SHARE = 0.7;
const MODULE_SHARE = 0.3;

const byName = new WeakMap<CodeIndex, Map<string, IndexedFile[]>>();

const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);
const endsIn = (path: string, end: string) => `/${path}`.endsWith(`/${end}`);

/** The files that a query names: by a path or an end or longer form of it, a frame, or a module. */
export function namedFiles(index: CodeIndex, { paths, modules, report }: Query) {
  const namings = new Map<IndexedFile, Naming>();
  const note = (files: IndexedFile[], how: "named" | "frame", share: number, line?: number) => {
    for (const file of files) {
      const naming = namings.getOrInsert(file, { named: 0, frame: 0 });
      naming[how] = Math.max(naming[how], share / files.length);
      naming.line ??= line;
    }
  };
  const called = (bare: string) =>
    byName.getOrInsertComputed(
      index,
      ({ files }) => Map.groupBy(files, ({ path }) => lastPart(path.replace(ENDING, ""))),
    ).get(lastPart(bare)) ?? [];
  const at = (path: string) => {
    const bare = path.replace(ENDING, "");
    const alike = called(bare);
    const exact = alike.filter((file) => endsIn(file.path, path) || endsIn(path, file.path));
    if (exact.length > 0 || !path.includes("/")) return exact;
    const own = bare.replace(INSTALLED, "").replace(LAYOUT, "");
    return alike.filter(({ path, language }) => {
      const theirs = path.replace(ENDING, "").replace(LAYOUT, "");
      return language && (endsIn(theirs, own) || theirs.includes("/") && endsIn(own, theirs));
    });
  };

  for (const { path, line } of paths) note(at(path), "named", 1, line);
  // Others' frames are passed over, so that the project's innermost counts most.
  let share = 1;
  for (const { path, line } of report?.frames ?? []) {
    const files = at(path);
    if (files.some((file) => !namings.get(file)?.frame)) {
      note(files, "frame", share, line);
      share *= OUTER_SHARE;
    }
  }
  for (const name of modules) {
    // What follows a module's name is what it defines.
    for (let bare = name; bare.includes("/"); bare = bare.slice(0, bare.lastIndexOf("/"))) {
      const files = called(bare)
        .filter(({ path, language }) => language && endsIn(path.replace(ENDING, ""), bare));
      note(files, "named", MODULE_SHARE);
      if (files.length > 0) break;
    }
  }
  return namings;
}
