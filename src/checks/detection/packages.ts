import { join, posix } from "node:path";
import { rulesOf } from "../../code/engine/mod.ts";
import { workspaceFolders } from "../../core/project/stack.ts";
import { ifReadable, readProjectText, realPathWithin } from "../../lib/files.ts";

const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Pipfile|Cargo\.toml|go\.mod|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|Gemfile|composer\.json|Package\.swift|mix\.exs|pubspec\.yaml|.*\.(?:slnx?|[cf]sproj))$/;
/** A manifest below one of these is an example, a fixture or someone else's, unless a workspace lists it. */
const NOT_OURS =
  /^(?:[._].*|node_modules|vendor|third[-_]?party|dist|build|out|target|venv|env|tests?|specs?|e2e|testdata|fixtures?|examples?|samples?|demos?|templates?|docs?|bench(?:marks?|es)?|playground|fuzz)$/i;
const MAX_DEPTH = 4;
/** Every verify looks for packages, so in a huge repository the deepest folders are left unseen. */
const MAX_FOLDERS = 1_500;

/** A folder with a manifest, or the root. */
export interface PackageFolder {
  /** From the project's root, with `/`. The root itself is ".". */
  folder: string;
  /** What is directly in it. */
  names: string[];
  /** Whether a workspace's own list names it. */
  isMember: boolean;
}

/** The root and every package below it, each after those that hold it. */
export function packagesOf(root: string): PackageFolder[] {
  const entriesOf = (folder: string) =>
    realPathWithin(root, folder)
      ? ifReadable(() => [...Deno.readDirSync(join(root, folder))]) ?? []
      : [];
  const members = new Set(workspaceFolders(root, { listedOnly: true }));
  const ignored = rulesOf(readProjectText(root, ".gitignore") ?? "");
  const found: PackageFolder[] = [];
  const folders = new Set([".", ...members]);
  for (const folder of folders) {
    const entries = entriesOf(folder);
    const names = entries.map(({ name }) => name);
    // A submodule or another clone is a project of its own.
    if (folder !== "." && names.includes(".git") && !members.has(folder)) continue;
    if (folder === "." || names.some((name) => MANIFEST.test(name))) {
      found.push({ folder, names, isMember: members.has(folder) });
    }
    if (folder.split("/").length >= MAX_DEPTH) continue;
    for (
      const { name } of entries.filter(({ name, isDirectory }) =>
        isDirectory && !NOT_OURS.test(name)
      )
    ) {
      const below = posix.join(folder, name);
      if (folders.size < MAX_FOLDERS && !ignored.ignores(`${below}/`)) folders.add(below);
    }
  }
  return found.sort((a, b) =>
    Number(b.folder === ".") - Number(a.folder === ".") || (a.folder < b.folder ? -1 : 1)
  );
}

/** Whether a path is in a package's folder. */
export function isIn(folder: string, path: string): boolean {
  return folder === "." || path.startsWith(`${folder}/`);
}
