import type { ServerContext } from "@modelcontextprotocol/server";

const LEAST_PAUSE_MS = 1_000;

/** Sends a call's progress to a client that asked for it, at most once a second. */
export function progressNotifier({ _meta, notify }: ServerContext["mcpReq"]) {
  const progressToken = _meta?.progressToken;
  let [progress, sentAt] = [0, -Infinity];
  return (message: string): void => {
    if (progressToken === undefined || performance.now() - sentAt < LEAST_PAUSE_MS) return;
    sentAt = performance.now();
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone has no use for it.
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
}
