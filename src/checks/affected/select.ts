import { posix } from "node:path";
import { familyOf, isTestPath } from "../../code/engine/mod.ts";
import { indexRequest } from "../../code/mod.ts";
import type { Project } from "../../core/project/project.ts";
import { readProjectText } from "../../lib/files.ts";
import type { ChangedFile } from "../base/base.ts";
import { isIn, packagesOf } from "../detection/packages.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import { isStaticCheck } from "../proof/change.ts";
import { scriptFilesOf } from "../proof/check_scripts.ts";
import { reachesOtherFiles } from "../proof/sides.ts";
import type { Selection } from "./engine/selection.ts";

export type { Selection };

const STAYS_IN_A_FOLDER = /^cd +["']?([\w./@-]+)["']? *&&(?!.*(?:\bcd |\.\.\/(?![\w./]*venv\/)))/;
const NAMES_A_WORKSPACE = /^npm (?:run )?[\w:-]+ (?:-w|--workspace|--prefix)[ =]([\w./@-]+)$/;

const changes = new WeakMap<ChangedFile[], string>();

/** Decides what must run of a check, given the files that differ from some earlier tree. */
export async function selectTests(
  project: Project,
  { name, check, files, deferring = false }: {
    name: string;
    check: CheckDefinition;
    files: ChangedFile[];
    /** Whether the whole suite is sure to follow. */
    deferring?: boolean;
  },
): Promise<Selection> {
  const packages = packagesOf(project.root).map(({ folder }) => folder);
  const folder = folderOf(check.command, packages);
  // The scripts of a definition are those of every package, so that a pin misses none.
  const scripts = Object.fromEntries(
    Object.entries(check.scripts).filter(([key]) => isIn(folder, key)),
  );
  const read = (path: string) => readProjectText(project.root, path) ?? "";
  const scriptFiles = [...scriptFilesOf([{ ...check, scripts }], read)];
  const shellScripts = scriptFiles.filter((path) =>
    !/^(?:script|python)$/.test(familyOf(path) ?? "")
  );
  const commands = [check.command, ...Object.values(scripts), ...shellScripts.map(read)];
  const sharesAProcess = (path: string) =>
    path.endsWith(".py") || /\bmocha\b/.test(commands.join());
  const isStatic = isStaticCheck(name);
  return project.engine.affected.chooseTests(
    await indexRequest(project),
    {
      command: check.command,
      commands,
      scripts: scriptFiles,
      folder,
      packages,
      isStatic,
      defers: deferring,
    },
    {
      change: changes.getOrInsertComputed(files, () => crypto.randomUUID()),
      edits: files.map((file) => ({
        ...file,
        before: file.before?.bytes,
        after: file.after?.bytes,
        spills: isTestPath(file.path) && sharesAProcess(file.path) && reachesOtherFiles(file),
      })),
    },
  );
}

/** The package that a command keeps to, or "." if it may run anything. */
function folderOf(command: string, packages: string[]): string {
  const named = (STAYS_IN_A_FOLDER.exec(command) ?? NAMES_A_WORKSPACE.exec(command))?.[1] ?? ".";
  const folder = posix.normalize(named).replace(/\/$/, "");
  return packages.includes(folder) ? folder : ".";
}
