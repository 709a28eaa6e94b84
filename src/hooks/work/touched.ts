import { join, resolve } from "node:path";
import type { Location } from "../../core/project/location.ts";
import type { EventName } from "../../harnesses/mod.ts";
import { journalFolder, keyOf, readLines } from "../../journal/engine/mod.ts";
import { appendLine } from "../../journal/mod.ts";
import { ifReadable, projectPath, removeIfPresent } from "../../lib/files.ts";
import { readCommand } from "../events/commands.ts";
import { editedPaths } from "../events/edits.ts";
import { type HookEvent, isWorker } from "../events/event.ts";

const MAX_WORDS = 30;

/** The keys of files that an agent has touched, and the ids of the memories that it was told. */
interface Told {
  files: string[];
  ids: string[];
}

/** A subagent does not see what its parent was told. */
function nameOf({ conversation, subagent }: HookEvent): string {
  return `told-${keyOf(`${conversation} ${subagent}`)}.jsonl`;
}

/** What an agent has been told of the code that it touched. */
export function toldTo(location: Location, event: HookEvent): Told {
  const lines = readLines<Told>(join(journalFolder(location), nameOf(event)));
  return { files: lines.flatMap(({ files }) => files), ids: lines.flatMap(({ ids }) => ids) };
}

/** Notes that an agent was told these memories, which are all that there is of these files. */
export function noteTold(location: Location, event: HookEvent, paths: string[], ids: string[]) {
  return appendLine(location, nameOf(event), { files: paths.map(keyOf), ids } satisfies Told);
}

/** Forgets what an agent was told, since a conversation that is compacted has too. */
export function forgetTold(location: Location, event: HookEvent): void {
  removeIfPresent(join(journalFolder(location), nameOf(event)));
}

/** The project's files that a finished call read or edited, and that its agent is new to. */
export function newlyTouched(name: EventName, event: HookEvent, location: Location): string[] {
  // A worker's brief has its memories, and not every harness takes an answer after a failure.
  if (isWorker() || event.failed) return [];
  const named = name === "post-shell" ? filesOfCommand(event) : editedPaths(event);
  const paths = named.flatMap((path) => projectPath(location.root, path) || []);
  const { files } = paths.length > 0 ? toldTo(location, event) : { files: paths };
  return paths.filter((path) => !files.includes(keyOf(path)));
}

function filesOfCommand({ command, cwd }: HookEvent): string[] {
  const { read, written } = readCommand(command);
  return [...read, ...written].filter((word) => /^[\p{L}\p{N}_./@+[\]\\-]{1,250}$/u.test(word))
    .slice(0, MAX_WORDS).map((word) => resolve(cwd, word))
    .filter((path) => ifReadable(() => Deno.statSync(path))?.isFile);
}
