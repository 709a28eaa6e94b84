import { posix } from "node:path";
import { indexRequest } from "../../code/mod.ts";
import type { Project } from "../../core/project/project.ts";
import type { ChangedFile } from "../base/base.ts";
import { packagesOf } from "../detection/packages.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import { isStaticCheck } from "../proof/change.ts";
import type { Selection } from "./engine/selection.ts";

export type { Selection };

const STAYS_IN_A_FOLDER = /^cd +["']?([\w./@-]+)["']? *&&(?!.*(?:\bcd |\.\.\/(?![\w./]*venv\/)))/;
const NAMES_A_WORKSPACE = /^npm (?:run )?[\w:-]+ (?:-w|--workspace|--prefix)[ =]([\w./@-]+)$/;

/** Decides what must run of a check, given the files that differ from some earlier tree. */
export async function selectTests(
  project: Project,
  { name, check, files }: {
    name: string;
    check: CheckDefinition;
    files: ChangedFile[];
    deferring?: boolean;
  },
): Promise<Selection> {
  const packages = packagesOf(project.root).map(({ folder }) => folder);
  const folder = folderOf(check.command, packages);
  // The scripts of a definition are those of every package, so that a pin misses none.
  const scripts = Object.entries(check.scripts).filter(([key]) =>
    folder === "." || key.startsWith(`${folder}/`)
  ).map(([, body]) => body);
  return project.engine.affected.chooseTests(
    await indexRequest(project),
    {
      command: check.command,
      commands: [check.command, ...scripts],
      folder,
      packages,
      isStatic: isStaticCheck(name),
    },
    files.map(({ path, before, after, lost }) => ({
      path,
      before: before?.bytes,
      after: after?.bytes,
      lost,
    })),
  );
}

/** The package that a command keeps to, or "." if it may run anything. */
function folderOf(command: string, packages: string[]): string {
  const named = (STAYS_IN_A_FOLDER.exec(command) ?? NAMES_A_WORKSPACE.exec(command))?.[1] ?? ".";
  const folder = posix.normalize(named).replace(/\/$/, "");
  return packages.includes(folder) ? folder : ".";
}
