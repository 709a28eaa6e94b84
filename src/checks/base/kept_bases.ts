import { join } from "node:path";
import { ensureStateDir } from "../../core/engine/state_files.ts";
import type { BareProject } from "../../core/project/project.ts";
import {
  entriesIfPresent,
  readTextIfPresent,
  removeIfPresent,
  statIfPresent,
} from "../../lib/files.ts";
import { tryGit } from "../../lib/git.ts";
import { sha256 } from "../../lib/hash.ts";
import { tryJson } from "../../lib/json.ts";
import { replaceFile } from "../../lib/replace_file.ts";
import { DAY_MS, MINUTE_MS } from "../../lib/time.ts";
import { type Base, baseAt, commitOf, takeBase } from "./base.ts";

/** Nothing tells us when a conversation ends, so its base lapses. */
const CONVERSATION_MS = DAY_MS;

function fileOf({ stateDir }: BareProject, name: string): string {
  return join(stateDir, "bases", `${name}.json`);
}

const ofWorktree = (kind: string, { root }: BareProject) => `${kind}-${sha256(root).slice(0, 16)}`;

function read(project: BareProject, name: string): Base | undefined {
  return tryJson(readTextIfPresent(fileOf(project, name))) as Base | undefined;
}

function keep(project: BareProject, name: string, base: Base | undefined): void {
  if (!base) return void removeIfPresent(fileOf(project, name));
  ensureStateDir(project);
  Deno.mkdirSync(join(project.stateDir, "bases"), { recursive: true });
  replaceFile(fileOf(project, name), JSON.stringify(base));
}

/** Keeps the files as they are, for the conversation that begins now in this worktree. */
export async function keepConversationBase(
  project: BareProject,
  conversation: string,
): Promise<void> {
  const name = ofWorktree("conversation", project);
  // A conversation starts again when it is resumed or compacted, in the middle of its work.
  if (!project.git || read(project, name)?.conversation === conversation) return;
  keep(project, name, { ...await takeBase(project), conversation });
}

/** The base of a run that begins now. Starting over is no way round a weakened test. */
export async function baseOfNewRun(project: BareProject): Promise<Base> {
  return await stillHolding(project, read(project, ofWorktree("disputed", project))) ??
    await takeBase(project);
}

/** Keeps the base of a run that starts on a tree, and deletes those that no run has. */
export async function keepRunBase(
  project: BareProject,
  startTree: string,
  base: Base,
): Promise<void> {
  keep(project, `run-${startTree}`, base);
  const needed = new Set(await project.engine.runs.startTrees());
  for (const { name } of entriesIfPresent(join(project.stateDir, "bases"))) {
    const tree = /^run-(\w+)\.json$/.exec(name)?.[1];
    if (!tree || needed.has(tree)) continue;
    // Another process may be just about to start its run.
    const age = Date.now() - Number(statIfPresent(fileOf(project, `run-${tree}`))?.mtime);
    if (age > MINUTE_MS) keep(project, `run-${tree}`, undefined);
  }
}

/**
 * Holds on to a base against which tests were weakened, or with `undefined` lets it go. Otherwise
 * a commit or a new conversation would make the weakened tests the base.
 */
export function disputeBase(project: BareProject, base: Base | undefined): void {
  keep(project, ofWorktree("disputed", project), base && { ...base, takenAt: Date.now() });
}

/** What to compare with: the start of the run, else of the conversation, else `HEAD`. */
export async function baseFor(project: BareProject, startTree?: string): Promise<Base | undefined> {
  const ofRun = startTree && read(project, `run-${startTree}`);
  if (ofRun) return ofRun;
  const disputed = await stillHolding(project, read(project, ofWorktree("disputed", project)));
  if (disputed || !project.git) return disputed;
  const conversation = read(project, ofWorktree("conversation", project));
  if (conversation && Date.now() - conversation.takenAt < CONVERSATION_MS) {
    const arrival = await lastArrival(project, conversation);
    return arrival ? baseAt(arrival) : conversation;
  }
  const head = await commitOf(project, "HEAD");
  return head === undefined ? undefined : baseAt(head);
}

async function stillHolding(
  project: BareProject,
  base: Base | undefined,
): Promise<Base | undefined> {
  return base && !await lastArrival(project, base) ? base : undefined;
}

/**
 * The commit that a pull, a switch of branch or the like last brought `HEAD` to since a base was
 * taken. What arrives that way is not the work being judged.
 */
async function lastArrival(
  project: BareProject,
  { takenAt, commit }: Base,
): Promise<string | undefined> {
  if (!project.git) return undefined;
  const args = ["reflog", "-n", "200", "--date=unix", "--format=%H %gd %gs", "HEAD", "--"];
  const moves = [
    ...(await tryGit(project.root, args)).stdout.matchAll(/^(\w+) \S*\{(\d+)\} (\w*)/gm),
  ];
  for (const [at, [, to, seconds, action]] of moves.entries()) {
    if (to === commit || Number(seconds) < Math.floor(takenAt / 1000)) return undefined;
    if (action !== "commit" && to !== moves[at + 1]?.[1]) return to;
  }
  return undefined;
}
