import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { Project } from "../core/project/project.ts";
import { readProjectText } from "../lib/files.ts";
import { isTracked } from "../lib/git.ts";
import { isRecord, tryJson } from "../lib/json.ts";
import { decodeText } from "../lib/text/decode.ts";

const LISTS = ["memories", "agents", "taskQueue"] as const;

type LegacyState = Record<typeof LISTS[number], unknown[]>;

/**
 * Imports a state file of GraphyLoop 0.4, unless that was done already, and leaves it as it is.
 * Returns a warning if it cannot be imported; the next process then tries again.
 */
export async function importLegacyState(
  project: Project,
  path: string,
  { size, mtime }: Deno.FileInfo,
): Promise<string | undefined> {
  const file = { path: join(project.root, path), stamp: `${size} ${mtime?.getTime()}` };
  const { takeover } = project.engine;
  const status = await takeover.legacyStatus(file);
  if (status === "imported") return undefined;
  const warning = (error: unknown) =>
    `Cannot import "${file.path}" from GraphyLoop 0.4: ${
      messageOf(error)
    }. It was left as it is: repair it, or move it aside`;
  try {
    const { memories, agents, taskQueue } = readState(project.root, path);
    // A file that came with the repository is a stranger's text, like any other import.
    const tracked = project.git !== undefined && isTracked(project.root, path);
    if (status === "new" && agents.length + taskQueue.length > 0) {
      await takeover.importLegacyRun({ agents, taskQueue });
    }
    await takeover.importLegacyMemories(file, memories, !tracked);
    return undefined;
  } catch (error) {
    return project.redact(warning(error));
  }
}

function readState(root: string, path: string): LegacyState {
  const text = readProjectText(root, path, decodeText);
  if (text === undefined) throw new Error("it links out of the project");
  const state = tryJson(text);
  // The parser's own message quotes the file, which may hold part of a credential.
  if (state === undefined) throw new Error("it is not valid JSON");
  if (!isRecord(state)) throw new Error("it is not a JSON object");
  const wrong = LISTS.find((key) => !Array.isArray(state[key] ?? []));
  if (wrong) throw new Error(`"${wrong}" is not a list`);
  return Object.fromEntries(LISTS.map((key) => [key, state[key] ?? []])) as LegacyState;
}
