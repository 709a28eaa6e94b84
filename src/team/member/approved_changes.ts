import type { Project } from "../../core/project/project.ts";
import { MARK_LENGTH, markOfFile, type SharedApproval } from "../engine/item.ts";
import { ownApprovals } from "./approvals.ts";

/** The hash of a file as a tree lists it, or `undefined` for its absence. */
type FileState = string | undefined;

/** What approved runs did to files, as steps from one state of a file to another. */
export class ApprovedChanges {
  readonly #steps = new Map<string, { after: string; run: string }[]>();

  constructor(approvals: SharedApproval[]) {
    for (const { run, changes = [] } of approvals) {
      for (const change of changes) {
        const [before, after] = [change.slice(0, MARK_LENGTH), change.slice(MARK_LENGTH)];
        this.#steps.getOrInsert(before, []).push({ after, run });
      }
    }
  }

  /** Those of this project's runs, and of the runs that one of `vouchers` vouched for. */
  static async of(project: Project, vouchers: string[]): Promise<ApprovedChanges> {
    const received = await project.engine.team.receivedApprovals();
    const trusted = received.filter(({ voucher }) => vouchers.includes(voucher));
    return new ApprovedChanges([...await ownApprovals(project), ...trusted]);
  }

  /** The fewest runs that took a file from one state to another with no gap, if any did. */
  route(path: string, from: FileState, to: FileState): string[] | undefined {
    const routes = new Map<string, string[]>([[markOfFile(path, from), []]]);
    for (const [mark, runs] of routes) {
      for (const { after, run } of this.#steps.get(mark) ?? []) {
        routes.getOrInsert(after, [...runs, run]);
      }
    }
    return routes.get(markOfFile(path, to));
  }
}
