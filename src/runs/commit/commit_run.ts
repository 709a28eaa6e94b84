import { Refusal } from "../../core/errors.ts";
import type { Call } from "../../core/operation.ts";
import { uncommittedPaths } from "../../core/project/listing.ts";
import type { Project } from "../../core/project/project.ts";
import { projectPath } from "../../lib/files.ts";
import { abridged, oneLine, quoteList } from "../../lib/text/phrases.ts";
import { describeSecrets, secretsAdded } from "../../secrets/mod.ts";
import { WORKER_VARIABLE } from "../approval.ts";
import { DOUBTS, type PlannedFile } from "../engine/commit_plan.ts";
import { hiddenSourceOf } from "../hidden_source.ts";
import { withNeededFiles } from "./needed_files.ts";
import { verifiedVersions } from "./verified_versions.ts";
import { writeCommit } from "./write_commit.ts";

const MAX_LISTED = 40;

/** A call of `run commit`. */
interface CommitRequest {
  run?: string;
  message?: string;
  /** Exactly these files, whoever changed them. */
  files?: string[];
  yes?: boolean;
  force?: boolean;
}

/** Commits what the agent of a finished run wrote, and nothing else that is changed or staged. */
export async function commitRun({ project, confirm }: Call, request: CommitRequest) {
  if (!project.git) throw new Refusal("unavailable", "Cannot commit: this is not a git repository");
  const { run, goal, outcome, tree, planned } = await planOf(project, request.run);
  const command = `graphyloop run commit ${run}`;
  const refuse = (fault: string) => new Refusal("conflict", `Cannot commit run "${run}": ${fault}`);
  const hiddenSource = await hiddenSourceOf(project, run);
  if (hiddenSource && !request.force) {
    throw refuse(`${hiddenSource}. To commit without it, run "${command} --force"`);
  }

  const named = request.files?.map((file) => projectPath(project.root, file) ?? file);
  const strangers = named?.filter((file) => !planned.some(({ path }) => path === file)) ?? [];
  if (strangers.length > 0) {
    throw refuse(`${quoteList(strangers)} did not change since it began, or is already committed`);
  }
  const { chosen = [], user = [], unowned = [] } = Object.groupBy(
    named ? planned : withNeededFiles(project.root, planned),
    ({ path, leftOut }) =>
      named ? named.includes(path) ? "chosen" : leftOut ?? "unowned" : leftOut ?? "chosen",
  );
  if (chosen.length === 0) {
    const others = user.length > 0
      ? `. The user changed ${quoteList(pathsOf(user))}: name one with --files to commit it`
      : "";
    throw refuse(`none of its files has uncommitted changes${others}`);
  }
  const files = pathsOf(chosen);
  const secrets = await secretsAdded(project, { files });
  if (secrets.length > 0) throw refuse(`it adds ${describeSecrets(secrets)}`);

  const parts = await verifiedVersions(project, named || request.force ? [] : chosen);
  const doubtful = chosen.filter(({ path, doubt }) => doubt && !parts.has(path));
  if (doubtful.length > 0 && !named && !request.yes && !request.force) {
    const list = abridged(
      doubtful.map(({ path, doubt }) => `${oneLine(path)}: ${DOUBTS[doubt!]}`),
      MAX_LISTED,
    ).map((line) => `\n  ${line}`).join("");
    const question = `These files may hold edits that are not run "${run}"'s:${list}\nCommit them?`;
    if (Deno.env.get(WORKER_VARIABLE) || !await confirm(project.redact(question))) {
      throw new Refusal(
        "conflict",
        `Cannot commit run "${run}" until the user agrees. These files may hold their edits:${list}\n` +
          `To commit them all, they run "${command} --yes"; to choose, "${command} --files PATH --files PATH"`,
      );
    }
    // A question may stay open for long.
    const changed = await project.engine.runs.changedSince(tree);
    const moved = files.filter((path) => changed.includes(project.redact(path)));
    if (moved.length > 0) throw refuse(`${quoteList(moved)} changed meanwhile. Repeat the call`);
  }
  const commit = await writeCommit(project, project.redact(request.message ?? goal), files, parts);
  return {
    ...{ run, outcome, commit, files, hiddenSource },
    leftOut: pathsOf([...user, ...unowned]),
    usersEdits: [...pathsOf(user), ...parts.keys()].sort(),
  };
}

async function planOf(project: Project, run: string | undefined) {
  const [tree, uncommitted] = await Promise.all([
    project.engine.checks.snapshotTree(),
    uncommittedPaths(project),
  ]);
  const { files, ...plan } = await project.engine.runs.planCommit(run, tree);
  const byName = new Map(files.map((file) => [file.path, file]));
  // Trees hold redacted names.
  const planned = uncommitted.sort().flatMap((path): PlannedFile[] => {
    const file = byName.get(project.redact(path));
    return file ? [{ ...file, path }] : [];
  });
  return { ...plan, tree, planned };
}

function pathsOf(files: PlannedFile[]): string[] {
  return files.map(({ path }) => path).sort();
}
