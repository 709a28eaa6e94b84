import { cpSync } from "node:fs";
import { join } from "node:path";
import { describeHidden, hiddenSource } from "../../core/project/hidden_source.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { describeSecrets, secretsAdded } from "../../secrets/mod.ts";
import { safeName } from "../paths.ts";
import { crewGit } from "./git.ts";
import type { CrewContext } from "./worktree.ts";

/**
 * Moves out of a worktree the edits that git must not get, since they add a secret, and the new
 * source that it would not take. If there are any, it returns why and where they are now.
 */
export async function setAside(
  { project, crewPaths, worktreeSetup: { included } }: CrewContext,
  worktree: string,
  { task, base, since }: { task: string; base: string; since: number },
): Promise<string | undefined> {
  // What the worker committed counts as uncommitted, since only its files are taken.
  await crewGit(worktree, ["update-ref", "--no-deref", "HEAD", base]);
  const isWork = ({ path }: { path: string }) => !included.includes(path);
  const [secrets, hidden] = await Promise.all([
    secretsAdded(project, { worktree }).then((all) => all.filter(isWork)),
    hiddenSource(worktree, since).then((all) => all.filter(isWork)),
  ]);
  const files = [...new Set([...secrets, ...hidden].map(({ path }) => path))];
  if (files.length === 0) return undefined;
  // Named by the attempt's start, so that a capture that was cut short is completed in one place.
  const folder = join(crewPaths.kept, `${safeName(task)}-${since}`);
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of files) cpSync(join(worktree, file), join(folder, file));
  await takeBack(worktree, files);
  const reasons = [
    secrets.length > 0 && `It adds ${describeSecrets(secrets)}`,
    hidden.length > 0 &&
    `Git ignores its new source ${describeHidden(hidden)}. Put that elsewhere, or narrow the rule`,
    `These edits are not committed, but kept in "${folder}"`,
  ];
  return reasons.filter(Boolean).join(". ");
}

/** Makes files what they are in `HEAD`, or absent. */
async function takeBack(worktree: string, files: string[]): Promise<void> {
  for (const file of files) Deno.removeSync(join(worktree, file));
  const literal = files.map((file) => `:(literal)${file}\0`).join("");
  await crewGit(
    worktree,
    ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"],
    literal,
  );
  const tracked = new Set(nulSeparated(await crewGit(worktree, ["ls-files", "-z"])));
  const paths = files.filter((file) => tracked.has(file)).map((file) => `${file}\0`).join("");
  await crewGit(worktree, ["checkout-index", "--force", "-z", "--stdin"], paths);
}
