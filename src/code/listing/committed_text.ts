import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { projectPath } from "../../lib/files.ts";
import { NO_FETCHING } from "../../lib/git.ts";
import { readBlobs } from "../../lib/git_blobs.ts";
import type { FileChange } from "../engine/impact/changes.ts";
import { MAX_TEXT_BYTES } from "../engine/index/skips.ts";
import { familyOf } from "../engine/languages/languages.ts";
import { sourceText } from "../engine/parsing/file_text.ts";
import { uncommittedThroughout } from "./uncommitted.ts";

/** With more changed files than this, parsing their old texts takes longer than it saves. */
const MOST_COMPARED = 300;

/**
 * The uncommitted change, submodules included, with each source file's committed text. With
 * targets, only the source files among them, changed or not.
 */
export async function changesTo(project: Project, targets: string[]): Promise<FileChange[]> {
  const { root } = project;
  if (targets.length > 0) {
    const paths = targets.flatMap((it) =>
      familyOf(it) && !/[\0\n]/.test(it) && projectPath(root, it) || []
    );
    const changes = project.git ? await withCommittedText(root, paths) : [];
    return changes.filter(({ before }) => before !== undefined);
  }
  if (project.git) return await withCommittedText(root, await uncommittedThroughout(project));
  throw new Refusal(
    "usage",
    `Cannot tell what changed in "${root}": it is not a git repository. Name the files or symbols`,
  );
}

async function withCommittedText(root: string, paths: string[]): Promise<FileChange[]> {
  const changes: FileChange[] = paths.map((path) => ({ path }));
  const source = changes.filter(({ path }) =>
    (familyOf(path) || /(?:^|\/)package\.json$/.test(path)) && !path.includes("\n")
  ).slice(
    0,
    MOST_COMPARED,
  );
  const names = source.map(({ path }) => `HEAD:./${path}`);
  for await (const [at, bytes] of readBlobs(root, names, NO_FETCHING)) {
    if (bytes.length <= MAX_TEXT_BYTES) source[at]!.before = sourceText(bytes);
  }
  return changes;
}
