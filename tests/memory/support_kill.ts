import { connect } from "../support/mcp.ts";
import type { Scratch } from "../support/scratch.ts";

const SERVERS = 12;
const WRITES_BEFORE_KILL = 15;

/**
 * Has twelve servers store memories at once. Each keeps several writes under way and gets SIGKILL at
 * its own moment, while the others carry on. Returns every reply that arrived.
 */
export async function writeUntilKilled(project: Pick<Scratch, "root" | "env">) {
  const servers = await Promise.all(Array.from({ length: SERVERS }, () => connect(project)));
  const replies: { content: string; ok: boolean; id?: string }[] = [];
  await Promise.all(servers.map(async (server, at) => {
    let answered = 0;
    const keepWriting = async (lane: number) => {
      for (let turn = 0;; turn++) {
        const content = `Server ${at} lane ${lane} write ${turn}`;
        replies.push({ content, ...await server.call("memory_store", { content }) });
        if (++answered === WRITES_BEFORE_KILL + at) Deno.kill(server.pid, "SIGKILL");
      }
    };
    await Promise.allSettled([0, 1, 2].map(keepWriting));
    await server[Symbol.asyncDispose]();
    if (answered < WRITES_BEFORE_KILL + at) throw new Error(`Server ${at} ended before its kill`);
  }));
  return replies;
}
