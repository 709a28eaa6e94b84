import { Refusal } from "../core/errors.ts";
import { uncommittedPaths } from "../core/project/listing.ts";
import type { Project } from "../core/project/project.ts";
import { git } from "../lib/git.ts";
import { nulSeparated } from "../lib/text/nul_separated.ts";
import { quoteList } from "../lib/text/phrases.ts";
import { describeSecrets, secretsAdded } from "../secrets/mod.ts";
import { hiddenSourceOf } from "./hidden_source.ts";

/** Commits the files of a finished run, and nothing else that is changed or staged. */
export async function commitRun(
  project: Project,
  request: { run?: string; message?: string; force?: boolean },
) {
  if (!project.git) throw new Refusal("unavailable", "Cannot commit: this is not a git repository");
  const [tree, uncommitted] = await Promise.all([
    project.engine.checks.snapshotTree(),
    uncommittedPaths(project),
  ]);
  const { run, goal, outcome, ...plan } = await project.engine.runs.planCommit(request.run, tree);
  const refuse = (fault: string) => new Refusal("conflict", `Cannot commit run "${run}": ${fault}`);
  // Trees hold redacted names.
  const ofRun = new Set(plan.files);
  const chosen = new Set(uncommitted.filter((file) => ofRun.has(project.redact(file))));
  const hiddenSource = await hiddenSourceOf(project, run);
  if (hiddenSource && !request.force) {
    throw refuse(
      `${hiddenSource}. To commit without it, run "graphyloop run commit ${run} --force"`,
    );
  }
  if (chosen.size === 0) throw refuse("none of its files has uncommitted changes");
  const mixed = [...chosen].filter((file) => plan.mixed.includes(project.redact(file)));
  if (mixed.length > 0 && !request.force) {
    throw refuse(
      `${
        quoteList(mixed)
      } also changed before or after it. To commit those edits too, run "graphyloop run commit ${run} --force"`,
    );
  }
  const files = [...chosen].sort();
  const secrets = await secretsAdded(project, { files });
  if (secrets.length > 0) throw refuse(`it adds ${describeSecrets(secrets)}`);
  const literal = (paths: string[]) => ({
    input: paths.map((path) => `:(literal)${path}\0`).join(""),
  });
  const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  // `--only` uses an index of its own, but new files must be known to the real one.
  const others = await git(project.root, ["ls-files", "-z", "--others", "--exclude-standard"]);
  const added = nulSeparated(others).filter((file) => chosen.has(file));
  if (added.length > 0) {
    await git(project.root, ["add", "--intent-to-add", ...fromInput], literal(added));
  }
  const message = project.redact(request.message ?? goal);
  try {
    await git(
      project.root,
      ["commit", "--quiet", "--message", message, "--only", ...fromInput],
      literal(files),
    );
  } catch (error) {
    if (added.length > 0) {
      await git(project.root, ["rm", "--quiet", "--cached", ...fromInput], literal(added));
    }
    throw error;
  }
  const commit = (await git(project.root, ["rev-parse", "--short", "HEAD"])).trim();
  return { run, outcome, commit, files, leftOut: plan.leftOut, hiddenSource };
}
