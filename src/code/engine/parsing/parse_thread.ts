import type { HostServices } from "../../../core/engine/context.ts";

/** The engine's end of a parse thread. */
export interface ParseThread<Job> {
  send(job: Job): void;
  stop(): void;
}

/** Starts a parse thread. `onCrash` is called if it dies of itself. */
export function startParseThread<Job, Reply>(
  host: HostServices,
  onReply: (reply: Reply) => void,
  onCrash: () => void,
): ParseThread<Job> {
  const [jobs, control] = [new MessageChannel(), new MessageChannel()];
  jobs.port1.onmessage = ({ data }) => onReply(data);
  control.port1.onmessage = onCrash;
  host.startParseThread({ jobs: jobs.port2, control: control.port2 });
  return {
    send: (job) => jobs.port1.postMessage(job),
    stop() {
      control.port1.postMessage("stop");
      for (const { port1 } of [jobs, control]) {
        port1.onmessage = null;
        port1.close();
      }
    },
  };
}
