import { describeHidden, hiddenSource } from "../core/project/hidden_source.ts";
import type { Project } from "../core/project/project.ts";

/** What to say of the source that was written during a run and that git ignores, if there is any. */
export async function hiddenSourceOf(project: Project, run?: string): Promise<string | undefined> {
  if (!run || !project.git) return undefined;
  const hidden = await hiddenSource(project.root, await project.engine.runs.startOf(run));
  if (hidden.length === 0) return undefined;
  return `Git ignores new source, which a commit would lack: ${
    describeHidden(hidden)
  }. Narrow the rule, or add the file with "git add --force"`;
}
