// A supervisor is known by the lock that it holds, which the system drops when it dies, and it is
// stopped by a file that it looks for. No process id is kept, so no stranger can be signalled.
import { join } from "node:path";
import { removeIfPresent } from "../../lib/files.ts";
import { isLocked, lock } from "../../lib/lock.ts";
import { type CrewPaths, safeName } from "../paths.ts";

const lockFile = ({ records }: CrewPaths) => join(records, "lock");

function stopFile({ records }: CrewPaths, task?: string): string {
  return join(records, "stop", task === undefined ? "crew" : `task-${safeName(task)}`);
}

/** Becomes a crew's only supervisor, unless another stays that for `patienceMs`. */
export function lockCrew(crewPaths: CrewPaths, patienceMs: number) {
  return lock(lockFile(crewPaths), { patienceMs });
}

/** Whether a supervisor is at work. */
export function isSupervised(crewPaths: CrewPaths): boolean {
  return isLocked(lockFile(crewPaths));
}

/** Asks the supervisor to stop, or to stop one task's worker. */
export function requestStop(crewPaths: CrewPaths, task?: string): void {
  Deno.mkdirSync(join(crewPaths.records, "stop"), { recursive: true });
  Deno.writeTextFileSync(stopFile(crewPaths, task), "");
}

/** Whether a stop was asked for. A request is answered once. */
export function takeStopRequest(crewPaths: CrewPaths, task?: string): boolean {
  return removeIfPresent(stopFile(crewPaths, task));
}

/** Drops the requests that were meant for an earlier supervisor. */
export function dropStopRequests({ records }: CrewPaths): void {
  removeIfPresent(join(records, "stop"), { recursive: true });
}
