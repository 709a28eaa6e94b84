import { messageOf } from "../../../core/errors.ts";
import { Queue } from "../../../lib/async.ts";
import { parseFile, textOf } from "./parse_file.ts";
import type { ParseJob, ParseReply } from "./parse_pool.ts";

/** An engine that was stopped mid-job cannot stop its threads, so they end by themselves. */
const IDLE_LIMIT_MS = 120_000;

const host = self as unknown as { onmessage: (event: MessageEvent<MessagePort>) => void };

host.onmessage = ({ data: engine }) => {
  let idle = setTimeout(() => self.close(), IDLE_LIMIT_MS);
  // One at a time, so that when a job hangs or crashes, it is the oldest unanswered one.
  const jobs = new Queue();
  engine.onmessage = ({ data: { path, bytes, want } }: MessageEvent<ParseJob>) => {
    clearTimeout(idle);
    idle = setTimeout(() => self.close(), IDLE_LIMIT_MS);
    jobs.run(async () => {
      const reply: ParseReply = await (want === "text" ? textOf : parseFile)(path, bytes)
        .then((result) => ({ result }), (error) => ({ error: messageOf(error) }));
      engine.postMessage(reply);
    });
  };
};
