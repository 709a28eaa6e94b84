import { gistOf, recoveryFrom, selectEvidence, succeeded } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { hideLikelySecrets } from "../../lib/text/likely_secrets.ts";
import { tellingLines } from "../../lib/text/telling_lines.ts";
import { recordWork, type Work } from "../../memory/engine/mod.ts";
import { conversationOf, runIfPresent } from "./conversation.ts";

/** What an agent did, with when it was asked to and `since` when it wrote. */
export interface Turn extends Work {
  askedAt: number;
  since: number;
}

/** Records a turn's work, with what `verify` showed of it. A run leaves its own episode. */
export async function recordOutsideRuns(context: EngineContext, turn: Turn): Promise<void> {
  const { store, root } = context;
  const { run: id, worker } = conversationOf(store, turn.conversation);
  const run = runIfPresent(store, id);
  if (worker || run && (run.endedAt ?? Infinity) >= turn.since) return;
  const failures = selectEvidence(
    store,
    "WHERE worktree = ? AND ended_at >= ? ORDER BY id",
    ...[root, turn.askedAt],
  ).filter((evidence) => !succeeded(evidence));
  const isOwn = (path: string) => turn.files.some((file) => file.path === path);
  const verified = [...new Map(failures.map((last) => [last.name, last])).values()].map((last) => {
    const { passed, fixedBy } = recoveryFrom(context, last);
    const gist = hideLikelySecrets(tellingLines(gistOf(last)));
    return { command: last.name, gist, passed, fixedBy: fixedBy.every(isOwn) ? fixedBy : [] };
  });
  await recordWork(context, { ...turn, setbacks: [...verified, ...turn.setbacks] });
}
