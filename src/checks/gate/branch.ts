import type { Config } from "../../core/config.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { tryGit } from "../../lib/git.ts";
import { clip } from "../../lib/text/phrases.ts";
import { type Base, baseAt, commitOf } from "../base/base.ts";
import { projectChecks } from "../definitions.ts";
import type { Checks } from "../engine/definition.ts";
import { Change } from "../proof/change.ts";
import { waitForTurn } from "../verify.ts";

/** A branch as the gate judges it: by where it left its base, and by that base's rules. */
export interface Branch {
  base: Base & { commit: string };
  /** The base's config, which the branch cannot loosen. */
  config: Config;
  /** The project with the base's checks in the place of those that the branch changed or dropped. */
  asBased: Project;
}

/** Finds where the branch that is checked out left `ref`, and reads the rules that held there. */
export async function branchFrom(project: Project, ref: string): Promise<Branch> {
  const refuse = (fault: string) =>
    new Refusal("not-found", `Cannot compare with "${clip(ref, 80)}": ${fault}`);
  if (!project.git) throw refuse("this is not a git repository");
  const tip = await commitOf(project, ref);
  if (!tip) throw refuse("there is no such commit here. Fetch it first");
  const commit = (await tryGit(project.root, ["merge-base", tip, "HEAD"])).stdout.trim();
  if (!commit) {
    throw refuse('it shares no history with HEAD. In a shallow clone, run "git fetch --unshallow"');
  }
  const base = { ...baseAt(commit), commit };
  using _turn = await waitForTurn(project, {});
  const change = await Change.since(project, base);
  const checks = { ...await projectChecks(project), ...await change.baseChecks() };
  return {
    base,
    config: await change.baseConfig(),
    asBased: { ...project, config: { ...project.config, checks } },
  };
}

/** Checks whose results count only for a branch of this base, and never for a run. */
export function checksAgainst(checks: Checks, { commit }: Branch["base"]): Checks {
  return Object.fromEntries(
    Object.entries(checks).map(([name, check]) => [name, { ...check, base: commit }]),
  );
}
