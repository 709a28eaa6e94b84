import { constants, cpSync } from "node:fs";
import { join } from "node:path";
import { runCheck } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { ifPresent, statIfPresent } from "../../lib/files.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import type { CrewPaths } from "../paths.ts";
import { crewGit } from "./git.ts";

const INCLUDE_FILE = ".worktreeinclude";

/** What installs exactly what each lock file says. */
const INSTALLERS = {
  "pnpm-lock.yaml": "pnpm install --frozen-lockfile --prefer-offline",
  "bun.lock": "bun install --frozen-lockfile",
  "bun.lockb": "bun install --frozen-lockfile",
  "yarn.lock": "yarn install --frozen-lockfile",
  "package-lock.json": "npm ci --prefer-offline --no-audit --no-fund",
};

/** When one of these changes, a worktree is set up again. */
const DEPENDENCY_FILES = [
  ...Object.keys(INSTALLERS),
  ...["package.json", "*.lock", "pyproject.toml", "requirements*.txt", "go.mod", ".gitmodules"],
].map((name) => `:(glob)**/${name}`);

/** What a worktree needs that git does not check out. */
export interface WorktreeSetup {
  /** The user's ignored files and folders that `.worktreeinclude` names, from the top. */
  included: string[];
  setup?: string;
  warnings: string[];
}

/** Works out what the worktrees of a project need. */
export async function worktreeSetupOf(
  project: Project,
  { top, prefix }: Pick<CrewPaths, "top" | "prefix">,
) {
  const included = statIfPresent(join(top, INCLUDE_FILE)) ? await includedPaths(top) : [];
  const has = (name: string) => statIfPresent(join(project.root, name)) !== undefined;
  const lacking = ["node_modules", ".venv"]
    .filter((folder) => has(folder) && !included.some((path) => path.startsWith(prefix + folder)));
  const installer = lacking.includes("node_modules")
    ? Object.entries(INSTALLERS).find(([lock]) => has(lock))?.[1]
    : undefined;
  const { setup } = project.config.crew;
  const unmet = setup === undefined ? lacking.slice(installer ? 1 : 0) : [];
  const warnings = unmet.map((folder) =>
    `Worktrees will lack ${folder}. If checks need it, set "crew.setup" or list it in ${INCLUDE_FILE}`
  );
  return { included, setup: (setup ?? installer) || undefined, warnings } satisfies WorktreeSetup;
}

async function includedPaths(top: string): Promise<string[]> {
  const list = async (...args: string[]) =>
    nulSeparated(await crewGit(top, ["ls-files", "-z", "--others", "--ignored", ...args]));
  const [named, ignored] = await Promise.all([
    list(`--exclude-from=${INCLUDE_FILE}`),
    list("--exclude-standard"),
  ]);
  return [...new Set(named).intersection(new Set(ignored))];
}

/** Gives a worktree the included files that it lacks: copies, so that no worker edits the user's. */
export function copyIncluded({ included }: WorktreeSetup, top: string, worktree: string): void {
  const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  for (const path of included) {
    const copy = join(worktree, path);
    if (!ifPresent(() => Deno.lstatSync(copy))) cpSync(join(top, path), copy, options);
  }
}

/** Changes whenever the dependencies that are staged in a worktree do. */
export function dependencyStamp(worktree: string): Promise<string> {
  return crewGit(worktree, ["ls-files", "--stage", "--", ...DEPENDENCY_FILES]);
}

/** Runs the setup command in a project's root, and refuses if it fails or leaves a change. */
export async function runWorktreeSetup(project: Project, command: string, signal: AbortSignal) {
  const refuse = (fault: string) =>
    new Refusal("unavailable", `Cannot set up a worktree: "${command}" ${fault}`);
  const changes = async () =>
    new Set(nulSeparated(
      await crewGit(project.root, ["ls-files", "-z", "-m", "--others", "--exclude-standard"]),
    ));
  const before = await changes();
  const timeoutSeconds = project.config.runs.checkTimeoutSeconds;
  const ran = await runCheck(project, { command, timeoutSeconds, scripts: {} }, {
    signal,
    env: { CI: "true" },
  });
  if (ran.timedOut) throw refuse("timed out");
  if (ran.exitCode !== 0) {
    throw refuse(`exited with ${ran.exitCode}: ${ran.output.trim().slice(-800)}`);
  }
  const changed = [...(await changes()).difference(before)];
  if (changed.length > 0) {
    throw refuse(`changed ${quoteList(changed, 3)}, which git does not ignore`);
  }
}
