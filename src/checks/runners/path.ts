import { delimiter, join } from "node:path";
import { ifReadable } from "../../lib/files.ts";
import type { RunnerJob } from "./runner.ts";

/** Whether a job's shell would find a program. It, too, passes over a folder that it cannot search. */
export function isOnPath({ env }: RunnerJob, name: string): boolean {
  const isIn = (folder: string) => ifReadable(() => Deno.statSync(join(folder, name)))?.isFile;
  return env.PATH?.split(delimiter).some(isIn) ?? false;
}
