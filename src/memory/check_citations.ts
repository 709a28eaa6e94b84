import { resolve } from "node:path";
import { hiddenPaths } from "./checkouts/hidden_paths.ts";
import { whereabouts } from "./checkouts/whereabouts.ts";
import { entryAt } from "./engine/citations/cited_file.ts";
import type { Baseline, DocumentCitation } from "./engine/citations/documents.ts";
import { readProjectText, readTextIfPresent } from "../lib/files.ts";
import { tryGit } from "../lib/git.ts";
import { count } from "../lib/text/phrases.ts";
import type { Project } from "../core/project/project.ts";

/** The result of `memory check`. */
export type CheckResult = Awaited<ReturnType<typeof checkCitations>>;

/** Judges the citations of memories and of the project's Markdown. */
export async function checkCitations(project: Project, strict: boolean) {
  const { root, git, engine: { memory } } = project;
  const memories = await memory.checkMemories((await whereabouts(project)).elsewhere);
  const found = await memory.findDocumentCitations();
  const { citations, baselines, undated } = git && found.length > 0
    ? await withBaselines(root, found)
    : { citations: found, baselines: [], undated: 0 };
  const documents = await memory.checkDocuments(citations, baselines);
  // A memory follows its code by itself, but a document goes on showing the wrong lines.
  const faults = [
    ...memories.findings.filter(({ state }) => state !== "relocated"),
    ...documents.findings,
  ].filter(({ state }) => state !== "elsewhere");
  const isBroken = faults.some(({ state }) => state === "missing" || state === "refuted");
  return {
    passed: strict ? faults.length + undated === 0 : !isBroken,
    memories,
    documents,
    /** Set when there is no full history to tell what a document's citation pointed at. */
    note: undated > 0
      ? `This clone is too shallow to judge ${
        count(undated, "citation")
      } in Markdown, which fails --strict. Run "git fetch --unshallow"`
      : !git && found.length > 0
      ? "Without full git history, a document's citation is only checked for lines that exist"
      : undefined,
  };
}

/** Git knows what a citation meant: the cited file in the commit that last wrote the citing line. */
async function withBaselines(root: string, found: DocumentCitation[]) {
  const baselines: Baseline[] = [];
  const positions = new Map<string, number | undefined>();
  const baselineAt = async (commit: string, path: string) => {
    const blob = `${commit}:./${path}`;
    if (!positions.has(blob)) {
      const { code, stdout } = await tryGit(root, ["cat-file", "blob", blob]);
      // As bytes, because redacted text would no longer match the file.
      const bytes = new TextEncoder().encode(stdout);
      positions.set(blob, code === 0 ? baselines.push({ path, bytes }) - 1 : undefined);
    }
    return positions.get(blob);
  };

  const [isHidden, cutOff] = await Promise.all([hiddenPaths(root), shallowCommits(root)]);
  const citations: (DocumentCitation & { baseline?: number; isHidden: boolean })[] = [];
  let undated = 0;
  for (const [document, inDocument] of Map.groupBy(found, (citation) => citation.document)) {
    const commitOf = await commitsOfLines(root, document);
    for (const citation of inDocument) {
      const commit = commitOf[citation.line - 1];
      let baseline: number | undefined;
      for (const path of commit ? citation.paths : []) baseline ??= await baselineAt(commit!, path);
      const hidden = !citation.paths.some((path) => entryAt(root, path)) &&
        citation.paths.some(isHidden);
      // Blame gives all that is older to the commit at which the history was cut.
      if (baseline !== undefined && !hidden && cutOff.includes(commit!)) undated++;
      citations.push({ ...citation, baseline, isHidden: hidden });
    }
  }
  return { citations, baselines, undated };
}

/** The commits whose parents a shallow clone lacks. */
async function shallowCommits(root: string): Promise<string[]> {
  const { stdout } = await tryGit(root, ["rev-parse", "--git-path", "shallow"]);
  return readTextIfPresent(resolve(root, stdout.trim()))?.split("\n") ?? [];
}

/** For each line of a file as it is now, the commit that wrote it, unless it is uncommitted. */
async function commitsOfLines(root: string, path: string): Promise<(string | undefined)[]> {
  // Blaming HEAD, not the worktree, keeps git from running the repository's filters.
  const blame = ["blame", "--porcelain", "--no-textconv", "-w", "HEAD", "--", path];
  const commits = new Map<string, string>();
  let commit = "";
  for (const line of (await tryGit(root, blame)).stdout.split("\n")) {
    if (line.startsWith("\t")) commits.set(line.trim(), commit);
    else commit = /^[0-9a-f]{40,64}(?= )/.exec(line)?.[0] ?? commit;
  }
  return (readProjectText(root, path) ?? "").split("\n").map((line) => commits.get(line.trim()));
}
