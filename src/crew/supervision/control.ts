// A supervisor is known by the lock that it holds, which the system drops when it dies, and it is
// stopped by a file that it looks for. No process id is kept, so no stranger can be signalled.
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPresent } from "../../lib/files.ts";
import { type CrewPaths, safeName } from "../paths.ts";

const RETRY_MS = 25;

const lockFile = ({ records }: CrewPaths) => join(records, "lock");

function stopFile({ records }: CrewPaths, task?: string): string {
  return join(records, "stop", task === undefined ? "crew" : `task-${safeName(task)}`);
}

/** Does something under a file's lock, unless another process keeps that for `patienceMs`. */
export async function whileLocked(
  path: string,
  patienceMs: number,
  action: () => Promise<unknown>,
) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  using file = Deno.openSync(path, { read: true, write: true, create: true });
  if (!await until(() => file.tryLockSync(true), patienceMs)) return false;
  // Closing is not enough: a child that is being started holds a copy of the file for a moment.
  await action().finally(() => file.unlockSync());
  return true;
}

/** Does something as a crew's only supervisor, and says whether it could. */
export function asSupervisor(
  crewPaths: CrewPaths,
  patienceMs: number,
  action: () => Promise<unknown>,
) {
  return whileLocked(lockFile(crewPaths), patienceMs, action);
}

/** Whether a supervisor is at work. */
export function isSupervised(crewPaths: CrewPaths): boolean {
  using file = ifPresent(() => Deno.openSync(lockFile(crewPaths)));
  return file !== undefined && !file.tryLockSync(false);
}

/** Asks the supervisor to stop, or to stop one task's worker. */
export function requestStop(crewPaths: CrewPaths, task?: string): void {
  Deno.mkdirSync(join(crewPaths.records, "stop"), { recursive: true });
  Deno.writeTextFileSync(stopFile(crewPaths, task), "");
}

/** Whether a stop was asked for. A request is answered once. */
export function takeStopRequest(crewPaths: CrewPaths, task?: string): boolean {
  return ifPresent(() => (Deno.removeSync(stopFile(crewPaths, task)), true)) ?? false;
}

/** Drops the requests that were meant for an earlier supervisor. */
export function dropStopRequests({ records }: CrewPaths): void {
  ifPresent(() => Deno.removeSync(join(records, "stop"), { recursive: true }));
}

/** Waits until a condition holds, and says whether it did in time. */
export async function until(holds: () => boolean | Promise<boolean>, patienceMs: number) {
  const deadline = performance.now() + patienceMs;
  while (!await holds()) {
    if (performance.now() >= deadline) return false;
    await sleep(RETRY_MS);
  }
  return true;
}
