import { join } from "node:path";
import { statIfPresent } from "../lib/files.ts";
import type { Project } from "../core/project/project.ts";

/** Where GraphyLoop 0.4 and its forerunners kept a project's state. */
const LEGACY_FILES = [".graphyloop/state.json", ".opencode/graphyloop/state.json"];

const warnings = new Map<string, string>();

/** Runs once per process and project, before the first operation on it. */
export async function onFirstUse(project: Project): Promise<void> {
  for (const path of LEGACY_FILES) {
    const info = statIfPresent(join(project.root, path));
    if (!info?.isFile) continue;
    const { importLegacyState } = await import("./project_state.ts");
    const warning = await importLegacyState(project, path, info);
    if (warning === undefined) continue;
    warnings.set(project.root, warning);
    console.error(warning);
  }
}

/** Why a project's earlier state could not be imported. Few clients show a server's stderr. */
export function firstUseWarning({ root }: Project): string | undefined {
  return warnings.get(root);
}
