import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { RUNNERS_FOLDER } from "../../../scripts/install_script_runners.ts";
import { selectTests } from "../../../src/checks/affected/select.ts";
import { baseAt, changesSince } from "../../../src/checks/base/base.ts";
import { projectChecks } from "../../../src/checks/definitions.ts";
import { locationAt } from "../../../src/core/project/location.ts";
import { openProject } from "../../../src/core/project/open_project.ts";
import { scratch } from "../../support/scratch.ts";
import { config, partsOf } from "../sparing_support.ts";

/** A project with one check, whose tests note their names in `$HOME/ran`. */
export async function noting(test: string, files: Record<string, string>) {
  const project = await scratch({
    ...config({ checks: { test } }),
    ".gitignore": "node_modules\ncoverage\n.coverage\n__pycache__\n.pytest_cache\n",
    "../home/ran": "",
    ...files,
  });
  const packages = join(RUNNERS_FOLDER, "node_modules");
  if (existsSync(packages)) Deno.symlinkSync(packages, join(project.root, "node_modules"));
  const tools = [
    join(RUNNERS_FOLDER, "node_modules", ".bin"),
    join(RUNNERS_FOLDER, "python", "bin"),
  ];
  project.env.PATH = [...tools, project.env.PATH].join(delimiter);
  const { ran } = partsOf(project);
  const replace = async (path: string, from: string, to: string) =>
    project.write({ [path]: (await project.read(path)).replace(from, to) });
  return {
    ...project,
    replace,
    /** Runs `verify`, and gives its verdict and the names that were noted. */
    async verify(...flags: string[]) {
      const { passed } = await project.json(["verify", ...flags]);
      return `${passed ? "passed" : "failed"}: ${[...new Set(await ran())].join(" ")}`;
    },
    /** Makes one edit, runs its affected tests, and commits it. */
    async after(path: string, from: string, to: string) {
      await replace(path, from, to);
      const verdict = await this.verify("--affected");
      await project.commit();
      return verdict;
    },
  };
}

/** A project in which tests are only chosen, and never run. */
export async function choosing(files: Record<string, string>) {
  const project = await scratch(files);
  /** What each check must run after some files are written, which are then put back. */
  async function choose(changes: Record<string, string>, options = {}) {
    await project.write(changes);
    const opened = openProject(locationAt(project.root));
    const files = await changesSince(opened, baseAt(await project.git("rev-parse", "HEAD")));
    const chosen = {};
    for (const [name, check] of Object.entries(await projectChecks(opened))) {
      const selection = await selectTests(opened, { name, check, files, ...options });
      chosen[name] = selection.kind === "some" ? selection.only.toSorted() : selection.kind;
    }
    await project.git("checkout", "-q", ".");
    await project.git("clean", "-qfd");
    return chosen;
  }
  return { ...project, choose };
}
