import type { Selection } from "../../src/checks/affected/select.ts";
import { quoted } from "../../src/lib/text/shell.ts";
import type { Journal } from "../proof/journal.ts";
import { chooseFault, type Fault } from "./faults.ts";
import { type Cost, costOf, type Replay } from "./replay.ts";

/** A choice of tests, in brief. */
interface Choice {
  /** The share of test files that it runs. */
  files: number;
  why?: string;
}

/** One line of the results. Which fields it has depends on its part. */
export interface Result {
  project: string;
  part: "start" | "honest" | "commits" | "alone" | "peer";
  commit?: string;
  cost?: Cost;
  /** Of the whole suite while it is recorded. */
  recorded?: Cost;
  tests?: number;
  isGreen?: boolean;
  warm?: Choice;
  cold?: Choice;
  fault?: Fault;
  failedIn?: string[];
  caughtBy?: { whole: boolean; warm: boolean; cold: boolean };
}

/** Measures one part for one project, as far as the results lack it. */
export async function measure(replay: Replay, part: string, results: Journal<Result>) {
  const { name, check, peer } = replay.subject;
  const commits = await replay.commits();
  const once = (part: Result["part"], commit: string, make: () => Promise<Partial<Result>>) =>
    results.once(`${name} ${part} ${commit}`, async () => {
      console.error(`${name} ${part} ${commit.slice(0, 8)}`);
      return { project: name, part, commit, ...await make() };
    });

  const start = await once("start", "", async () => {
    await replay.layOut(`${commits[0]}^`);
    replay.restore();
    const [{ tests }, recorded] = await costOf(() => replay.run());
    replay.save("start");
    const [exitCode, cost] = await costOf(() => replay.shell(check));
    return { cost, recorded, tests, isGreen: exitCode === 0 };
  });
  replay.timeoutSeconds = Math.ceil(30 + 4 * start.recorded!.wall);

  for (const [at, commit] of commits.entries()) {
    const earlier = commits[at - 1] ?? "start";
    if (part === "peer") {
      if (!peer) return;
      await once("peer", commit, async () => {
        if (at === 0 && peer.first) {
          await replay.layOut(`${commit}^`);
          await replay.shell(peer.first);
        }
        await replay.layOut(commit, `${commit}^`);
        const files = (await replay.changedBy(commit)).map(quoted).join(" ");
        const [exitCode, cost] = await costOf(() =>
          replay.shell(peer.command.replace("{files}", () => files))
        );
        return { cost, isGreen: exitCode === 0 };
      });
      continue;
    }
    const { isGreen } = await once("honest", commit, () => tryHonestly(replay, commit, earlier));
    const isAlone = part === "alone";
    const fault = chooseFault(await replay.sourcesOf(commit), `${part} ${commit}`, isAlone);
    if (!isGreen || !fault) continue;
    await once(isAlone ? "alone" : "commits", commit, async () => {
      await replay.layOut(commit, isAlone ? commit : `${commit}^`, fault);
      return { fault, ...await tryFault(replay, isAlone ? commit : earlier) };
    });
  }
}

async function tryHonestly(
  replay: Replay,
  commit: string,
  record: string,
): Promise<Partial<Result>> {
  await replay.layOut(commit, `${commit}^`);
  replay.restore();
  const cold = await replay.select();
  if (replay.subject.graphOnly) {
    replay.save(commit);
    return { isGreen: true, warm: briefly(cold), cold: briefly(cold) };
  }
  replay.restore(record);
  const [{ warm, fails, tests, failedIn }, cost] = await costOf(async () => {
    const warm = await replay.select();
    return { warm, ...await replay.run(warm) };
  });
  replay.save(commit);
  return { cost, tests, failedIn, isGreen: !fails, warm: briefly(warm), cold: briefly(cold) };
}

async function tryFault(replay: Replay, record: string): Promise<Partial<Result>> {
  replay.restore();
  const cold = await replay.select();
  replay.restore(record);
  const warm = await replay.select();
  let { fails, failedIn } = await replay.run(warm);
  const byWarm = fails;
  if (!fails && warm.kind !== "whole" && await replay.shell(replay.subject.check) !== 0) {
    ({ fails, failedIn } = await replay.run());
  }
  const isChosen = cold.kind === "whole" ||
    (cold.kind === "some" && failedIn.some((file) => cold.only.includes(file)));
  const isSame = JSON.stringify(cold) === JSON.stringify(warm);
  const byCold = fails && (isChosen || (isSame ? byWarm : (await replay.run(cold)).fails));
  const caughtBy = { whole: fails, warm: byWarm, cold: byCold };
  return { failedIn, caughtBy, warm: briefly(warm), cold: briefly(cold) };
}

function briefly(selection: Selection): Choice {
  if (selection.kind !== "some") {
    return { files: Number(selection.kind === "whole"), why: selection.why };
  }
  const { only, leftOut } = selection;
  return { files: only.length / (only.length + leftOut.files) };
}
