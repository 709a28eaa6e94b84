import { openBareProject } from "../../core/project/bare_project.ts";
import type { Location } from "../../core/project/location.ts";
import { keyOf, type Sighting, writesSince } from "../../journal/engine/mod.ts";
import { loadScan } from "../../journal/mod.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { LOCK_TIMEOUT_MS } from "../answer.ts";
import { changedLines } from "./changed_lines.ts";
import { recordsWork } from "./listen.ts";
import { setbacksIn } from "./setbacks.ts";
import { addToTalk, dropTalk, readTalk, type Said } from "./talk.ts";

const MAX_FILES = 20;
/** A request may be made over a few turns, and begin with a failure that is only explained. */
const PROMPTS_CARRIED = 2;

/** Makes a memory of what a conversation's agent has written since the last one, if anything. */
export async function recordTurn(location: Location, conversation: string) {
  const talk = readTalk(location, conversation);
  if (!await recordsWork(location)) return dropTalk(location, conversation);
  const all = writesSince(location, talk[0]?.at ?? Infinity);
  const isAgents = ({ by, isSure }: Sighting) => isSure && by === keyOf(conversation);
  const own = all.filter(isAgents);
  if (own.length === 0) return await carryOver(location, conversation, talk);

  const project = openBareProject(location, { lockTimeoutMs: LOCK_TIMEOUT_MS });
  const asked = talk.filter((said) => said.kind === "asked");
  const head = asked.findLast(({ at }) => at <= own[0]!.at)?.head;
  const keys = new Set(own.map(({ key }) => key));
  const paths = (await (await loadScan()).changedSince(location, head)).paths
    .filter((path) =>
      keys.has(keyOf(path)) && !secretFileKind(path) && project.redact(path) === path
    );
  const files = await changedLines(location, head, paths.sort().slice(0, MAX_FILES));
  const writes = { all, isAgents, paths: new Map(paths.map((path) => [keyOf(path), path])) };
  const turn = {
    conversation,
    since: own[0]!.at,
    askedAt: talk[0]!.at,
    asks: asked.map(({ text }) => text),
    files,
    setbacks: setbacksIn(talk, writes),
  };
  if (files.length > 0) await project.engine.hooks.recordTurn(turn);
  // Only now, so that a turn which could not be recorded is part of the next.
  dropTalk(location, conversation);
}

async function carryOver(location: Location, conversation: string, talk: Said[]): Promise<void> {
  const first = talk.filter(({ kind }) => kind === "asked").at(-PROMPTS_CARRIED);
  if (!first || first === talk[0]) return;
  dropTalk(location, conversation);
  for (const said of talk.slice(talk.indexOf(first))) {
    await addToTalk(location, conversation, said);
  }
}
