import { isProse, moduleName } from "../../checks/mod.ts";
import { readProjectText } from "../../lib/files.ts";
import type { PlannedFile } from "../engine/commit_plan.ts";

/**
 * Has a person asked about each new file that would be left out although a committed one names it.
 * Without it, the commit would most likely not even build.
 */
export function withNeededFiles(root: string, planned: PlannedFile[]): PlannedFile[] {
  const candidates = new Set(planned.filter(({ path, isNew }) => isNew && !isProse(path)));
  const needed = new Set<PlannedFile>();
  const naming = planned.filter(({ leftOut }) => !leftOut);
  for (const { path } of naming) {
    if (candidates.size === 0) break;
    const text = readProjectText(root, path) ?? "";
    for (const file of candidates) {
      if (!new RegExp(`(?<!\\w)${RegExp.escape(moduleName(file.path))}(?!\\w)`).test(text)) {
        continue;
      }
      candidates.delete(file);
      needed.add(file);
      naming.push(file);
    }
  }
  return planned.map((file) => needed.has(file) ? { path: file.path, doubt: "needed" } : file);
}
