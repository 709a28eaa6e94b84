import { type Config, loadConfig } from "../../core/config.ts";
import type { Project } from "../../core/project/project.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { describeSecrets, secretsAdded } from "../../secrets/mod.ts";
import { trustedVouchers } from "../../team/mod.ts";
import type { VerifyOptions } from "../round.ts";
import type { TestsSummary } from "../verify_reply.ts";
import { approvalCondition } from "./approval/condition.ts";
import { branchFrom } from "./branch.ts";
import { checkConditions } from "./check_conditions.ts";

type Policy = Config["gate"];

/** One thing that the gate requires, and how it stands. */
export interface Condition {
  name: string;
  passed: boolean;
  detail: string;
  /** The end of a failed check's output. */
  output?: string;
}

/** The gate's verdict on one tree. */
export interface GateResult {
  passed: boolean;
  tree: string;
  conditions: Condition[];
  /** The commit that a branch was compared with. */
  base?: string;
  tests?: TestsSummary;
}

/** What the command line adds to the configured policy. */
export interface GateOptions extends Partial<Policy> {
  verify: boolean;
  trustKey: string[];
  base?: string;
  acceptWeakened?: boolean;
  acceptFailing?: boolean;
}

/** Judges the tree as it is now. Every check must have passed on it, and there must be one. */
export async function judgeGate(
  project: Project,
  options: GateOptions,
  following: VerifyOptions,
): Promise<GateResult> {
  const user = loadConfig();
  const branch = options.base === undefined ? undefined : await branchFrom(project, options.base);
  const policy = strictest([user.gate, project.config.gate, branch?.config.gate ?? {}, options]);
  const tree = await project.engine.checks.snapshotTree();
  // These are judged first, since the checks are the project's code and could alter the state.
  const vouchers = () => [...trustedVouchers(), ...options.trustKey];
  const others = [
    ...await secretsConditions(project, branch?.base.commit),
    ...policy.approvedScope ? [await approvalCondition(project, { tree, branch }, vouchers())] : [],
    ...policy.noStaleMemories ? [await stalenessCondition(project, vouchers())] : [],
    ...await learningConditions(project, policy, vouchers),
  ];
  const { tests, ...checked } = await checkConditions(
    project,
    { tree, branch },
    options,
    following,
  );
  const conditions = [...checked.conditions, ...others];
  const passed = conditions.every(({ passed }) => passed);
  return { passed, tree, base: branch?.base.commit, conditions, tests };
}

function strictest(policies: Partial<Policy>[]): Policy {
  return {
    approvedScope: policies.some((policy) => policy.approvedScope),
    noStaleMemories: policies.some((policy) => policy.noStaleMemories),
    minProvenSkills: Math.max(...policies.map((policy) => policy.minProvenSkills ?? 0)),
    minVerifiedEpisodes: Math.max(...policies.map((policy) => policy.minVerifiedEpisodes ?? 0)),
    maxUnverifiedPercent: Math.min(...policies.map((policy) => policy.maxUnverifiedPercent ?? 100)),
  };
}

/** It is listed only when it fails. */
async function secretsConditions(project: Project, base?: string): Promise<Condition[]> {
  const secrets = await secretsAdded(project, { base });
  if (secrets.length === 0) return [];
  return [{ name: "no secrets", passed: false, detail: `it adds ${describeSecrets(secrets)}` }];
}

async function stalenessCondition({ engine }: Project, vouchers: string[]): Promise<Condition> {
  const stale = await engine.team.staleMemories(vouchers);
  const detail = stale.length > 0 ? `the code changed under ${quoteList(stale)}` : "none is stale";
  return { name: "no stale memories", passed: stale.length === 0, detail };
}

async function learningConditions(project: Project, policy: Policy, vouchers: () => string[]) {
  const { minProvenSkills: skills, minVerifiedEpisodes: verified, maxUnverifiedPercent: percent } =
    policy;
  if (skills === 0 && verified === 0 && percent === 100) return [];
  const { provenSkills, episodes } = await project.engine.team.teamHealth(vouchers());
  const lacking = episodes.unverified + episodes.failed;
  const all = lacking + episodes.verified;
  return [
    skills > 0 && atLeast("proven skills", provenSkills, skills),
    verified > 0 && atLeast("verified episodes", episodes.verified, verified),
    percent < 100 && {
      name: "unverified episodes",
      passed: lacking * 100 <= percent * all,
      detail: `${lacking} of ${all}; at most ${percent}% allowed`,
    },
  ].filter((condition) => condition !== false);
}

function atLeast(name: string, actual: number, least: number): Condition {
  return { name, passed: actual >= least, detail: `${actual}; at least ${least} required` };
}
