import type { Project } from "../../../core/project/project.ts";
import { count, listed, quoteList } from "../../../lib/text/phrases.ts";
import { ApprovedChanges, ownApprovals } from "../../../team/mod.ts";
import type { Branch } from "../branch.ts";
import type { Condition } from "../judge.ts";
import { changedHashes } from "./changed_hashes.ts";
import { routesThroughMerges } from "./merges.ts";

const NAMED_FILES = 20;
const HOW_TO_BRING = 'In a fresh clone, bring approvals with "team pull" or a signed bundle';

/** Whether approved runs made all that a branch changed or, without a branch, ended on this tree. */
export async function approvalCondition(
  project: Project,
  { tree, branch }: { tree: string; branch?: Branch },
  vouchers: string[],
): Promise<Condition> {
  const verdict = branch ? ofBranch(project, branch, vouchers) : ofTree(project, tree, vouchers);
  return { name: "approved scope", ...await verdict };
}

async function ofTree(project: Project, tree: string, vouchers: string[]) {
  const own = (await ownApprovals(project)).find((approval) => approval.tree === tree);
  if (own) return { passed: true, detail: `run ${own.run}, approved here` };
  const received = await project.engine.team.receivedApprovals(tree);
  const trusted = received.find(({ voucher }) => vouchers.includes(voucher));
  if (trusted) {
    const { run, author, voucher } = trusted;
    return { passed: true, detail: `run ${run}, from ${author ? `${author} at ` : ""}${voucher}` };
  }
  const detail = received[0]
    ? distrust(received[0].voucher)
    : `no run that kept to an approved scope ended on exactly these files. ${HOW_TO_BRING}`;
  return { passed: false, detail };
}

async function ofBranch(project: Project, { base }: Branch, vouchers: string[]) {
  const files = await changedHashes(project, base.commit);
  if (files.length === 0) return { passed: true, detail: "no file differs from the base" };
  const approved = await ApprovedChanges.of(project, vouchers);
  const direct = files.map(({ path, before, after }) => approved.route(path, before, after));
  const rest = files.filter((_, at) => !direct[at]);
  const merged = await routesThroughMerges(project, base.commit, rest, approved);
  const unapproved = rest.filter(({ path }) => !merged.has(path));
  if (unapproved.length === 0) {
    const runs = [...new Set([...direct, ...merged.values()].flatMap((route) => route ?? []))];
    const by = `${runs.length === 1 ? "run" : "runs"} ${listed(runs, 5)}`;
    return { passed: true, detail: `${count(files.length, "file")}, changed by ${by}` };
  }
  const others = (await project.engine.team.receivedApprovals())
    .filter(({ voucher }) => !vouchers.includes(voucher));
  const doubted = [...Map.groupBy(others, ({ voucher }) => voucher)].find(([, approvals]) => {
    const claimed = new ApprovedChanges(approvals);
    return unapproved.some(({ path, before, after }) => claimed.route(path, before, after));
  });
  const names = quoteList(unapproved.map(({ path }) => path), NAMED_FILES);
  const fault = `approved runs do not account for the changes to ${names}`;
  return {
    passed: false,
    detail: doubted ? `${fault}: ${distrust(doubted[0])}` : `${fault}. ${HOW_TO_BRING}`,
  };
}

function distrust(voucher: string): string {
  return `the approval came from ${voucher}, which you do not trust`;
}
