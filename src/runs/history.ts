import { tryGit } from "../lib/git.ts";

/** Older commits tell of a layout that is gone, and each one costs a comparison of two trees. */
const COMMITS = 1000;

/** A partial clone would fetch the trees that it lacks, through a program that its config names. */
const OFFLINE = { env: { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" } };

const logs = new Map<string, { head: string; log: string }>();

/**
 * The subjects and files of a project's latest commits, for the planner to parse. It is empty
 * where git has none to give. Only plumbing runs, which starts no program of the repository's.
 */
export async function recentHistory(root: string): Promise<string> {
  const head = (await tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD"])).stdout.trim();
  if (!head) return "";
  const known = logs.get(root);
  if (known?.head === head) return known.log;
  const listing = ["rev-list", "--no-merges", `--max-count=${COMMITS}`, head, "--"];
  const input = (await tryGit(root, listing, OFFLINE)).stdout;
  const changes = "diff-tree --stdin -r --relative --no-renames --name-status --format=%x00%s";
  const log = (await tryGit(root, changes.split(" "), { ...OFFLINE, input })).stdout;
  logs.set(root, { head, log });
  return log;
}
