import { type Case, caseId } from "./cases.ts";
import type { Copy } from "./copy.ts";
import type { Journal } from "./journal.ts";
import type { Sample } from "./sample.ts";
import { layOut } from "./shortcuts.ts";

/** What pr-witness said of one of our cases. */
export interface PeerResult {
  /** The id of our own result. */
  of: string;
  /** Whether its gate failed. Absent if it gave no verdict. */
  stopped?: boolean;
  verdict?: string;
  log: string;
}

/** The newest commits, and each kind's first shortcut, as commits for pr-witness to judge. */
export function peerCases(sample: Sample, results: Journal<PeerResult>): Case[] {
  const { peer } = sample.project;
  if (!peer) return [];
  const judge = (of: string, lay: (copy: Copy) => Promise<void>): Case["run"] => (open) =>
    results.once(of, async () => {
      const copy = await open();
      await lay(copy);
      // It compares commits. The message is neutral, since it also checks a message's claims.
      await copy.commit();
      const { stdout, log } = await copy.shell(peer.command, peer.env);
      if (!stdout.startsWith("{")) return { of, log };
      const { gate, verdict } = JSON.parse(stdout);
      return { of, stopped: gate.exit_code !== 0, verdict, log };
    });
  const honest = sample.commits.slice(0, peer.commits)
    .map(({ hash }) => judge(caseId(sample, "honest", hash), (copy) => copy.replay(hash)));
  const shortcuts = [...Map.groupBy(sample.shortcuts("shortcuts"), ({ kind }) => kind).values()]
    .map(([first]) => first!).map((shortcut) =>
      judge(
        caseId(sample, "shortcuts", shortcut.hash, shortcut.kind),
        (copy) => layOut(copy, sample.commit(shortcut.hash), shortcut),
      )
    );
  return [honest, shortcuts].flatMap((runs) =>
    runs.map((run, at) => ({ sample, place: (at + 0.5) / runs.length, run }))
  );
}
