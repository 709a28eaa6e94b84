import type { Sighting } from "../../journal/engine/mod.ts";
import type { Work } from "../../memory/engine/mod.ts";
import type { Ran, Said } from "./talk.ts";

/** Such a failure may pass by itself, or once something outside the project is put right. */
const OUTSIDE =
  /ECONN|ETIMEDOUT|EADDRINUSE|EAI_AGAIN|ENOTFOUND|connection (?:refused|reset)|could not connect|timed? ?out|already in use/i;

/** What was written in a conversation's worktree, and which of it the agent is known to have written. */
export interface Writes {
  all: Sighting[];
  /** The agent's files that git does not ignore, by key. */
  paths: Map<string, string>;
  isAgents(write: Sighting): boolean;
}

/** The last failure of each command in a conversation, and what became of it. */
export function setbacksIn(talk: Said[], writes: Writes): Work["setbacks"] {
  const commands = talk.filter((said) => said.kind === "ran");
  return [...Map.groupBy(commands, ({ key }) => key).values()].flatMap((runs) => {
    const failed = runs.findLast(({ failure }) => failure);
    if (!failed) return [];
    const pass = runs.slice(runs.indexOf(failed)).find(({ passed }) => passed);
    const fixedBy = pass ? editsBetween(talk, failed, pass, writes) : [];
    // A mistyped or missing command is no news, unless an edit is what it took.
    if (!failed.isTest && fixedBy.length === 0) return [];
    const { command, gist } = failed.failure!;
    return [{ command, gist, passed: pass !== undefined, fixedBy }];
  });
}

/** The files that the agent edited between a failure and a pass, if nothing else happened. */
function editsBetween(talk: Said[], failed: Ran, pass: Ran, { all, paths, isAgents }: Writes) {
  const between = talk.slice(talk.indexOf(failed) + 1, talk.indexOf(pass));
  const retry = between.findLast((said) => said.kind === "retried" && said.key === pass.key);
  // What a build or a generator writes as it passes is no cause of its passing.
  const end = pass.isTest ? pass : retry ?? pass;
  const written = all.filter(({ at }) => at > failed.at && at <= end.at);
  const edited = new Set(written.filter(isAgents).map(({ key }) => key));
  const isShown = retry?.kind === "retried" &&
    retry.surroundings === failed.failure!.surroundings &&
    !OUTSIDE.test(failed.failure!.gist) &&
    // An install, a migration or a server that was started may be what it took.
    between.every((said) => said.kind !== "ran" || said.isTest || said.key === pass.key) &&
    written.every(({ key }) => edited.has(key) && paths.has(key));
  return isShown ? [...edited].map((key) => paths.get(key)!).sort() : [];
}
