import { Refusal } from "../../../core/errors.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { Judge } from "../citations/judge.ts";
import { changeEach } from "../changes.ts";
import { type Memory, SKILL_CLASSES, type SkillClass, type Trust } from "../model.ts";
import { citationsOf, updateMemory } from "../records.ts";
import { settleStanding } from "../standing.ts";
import { type TrackRecord, trackRecordOf } from "./track_record.ts";

/** A lesson or a pattern, with how it has fared here. */
export interface LearnedSkill
  extends TrackRecord, Pick<Memory, "id" | "type" | "content" | "origin"> {
  trust: Trust;
  author?: string;
  stale: boolean;
}

/** The lessons and patterns, retired ones included. */
export function skillMemories(store: Store): Memory[] {
  return store.all("SELECT * FROM memories WHERE type IN ('lesson', 'pattern') ORDER BY seq");
}

/** The skills in use, best first, with totals over all of them. */
export async function listSkills(
  { root, store }: EngineContext,
  { only, limit }: { only?: SkillClass; limit: number },
) {
  const all = store.read(() =>
    skillMemories(store).filter(({ retired }) => retired === null)
      .map((memory) => ({ memory, trackRecord: trackRecordOf(store, memory) }))
  );
  const place = ({ class: skillClass }: TrackRecord) => SKILL_CLASSES.indexOf(skillClass);
  const chosen = all.filter(({ trackRecord }) => !only || trackRecord.class === only).sort((a, b) =>
    place(a.trackRecord) - place(b.trackRecord) || b.trackRecord.score - a.trackRecord.score ||
    b.memory.seq - a.memory.seq
  );
  const judge = new Judge(root);
  const skills: LearnedSkill[] = [];
  for (const { memory, trackRecord } of chosen.slice(0, limit)) {
    const { id, type, content, origin, trust } = memory;
    const author = memory.author ?? undefined;
    const { stale } = await judge.all(citationsOf(store, memory.seq));
    skills.push({ id, type, content, origin, trust, author, stale, ...trackRecord });
  }
  return { total: chosen.length, skills };
}

/** Counts of skills by class and trust, and of the tasks that they went into by outcome. */
export function reportSkills({ store }: EngineContext) {
  return store.read(() => {
    const classes = { "proven": 0, "correctable": 0, "anti-pattern": 0, "noise": 0 };
    const imports = { untrusted: 0, onTrial: 0, failedTrial: 0 };
    for (const memory of skillMemories(store).filter(({ retired }) => retired === null)) {
      const trackRecord = trackRecordOf(store, memory);
      classes[trackRecord.class]++;
      if (memory.trust === "untrusted") imports.untrusted++;
      else if (memory.trust === "trial" && trackRecord.class !== "proven") {
        imports[trackRecord.inBriefs || trackRecord.failed === 0 ? "onTrial" : "failedTrial"]++;
      }
    }
    const tasks = { verified: 0, reported: 0, failed: 0, open: 0 };
    const outcomes = store.all<{ outcome: keyof typeof tasks }>(
      `SELECT coalesce(max(outcome), 'open') AS outcome FROM memory_uses
       JOIN memories ON seq = memory WHERE type IN ('lesson', 'pattern') GROUP BY run, task`,
    );
    for (const { outcome } of outcomes) tasks[outcome]++;
    return { classes, imports, tasks };
  });
}

/**
 * Lets imported memories into briefs as canaries, or with `stop` takes them out again. A memory
 * that failed here, imported or not, starts again with a clean record.
 */
export function trial({ store }: EngineContext, ids: string[], { stop }: { stop: boolean }) {
  return changeEach(store, ids, "trial", (memory) => {
    const { id, seq, content, origin, updated_at } = memory;
    const refuse = (reason: string) => new Refusal("invalid", `Cannot trial "${id}": ${reason}`);
    if (memory.retired !== null) {
      throw refuse(`it is retired. Run "graphyloop memory restore" first`);
    }
    const trackRecord = trackRecordOf(store, memory);
    const failing = trackRecord.class === "anti-pattern" ||
      (!trackRecord.inBriefs && trackRecord.failed > 0);
    if (memory.trust === "trusted" && (stop || !failing)) throw refuse("it is already trusted");
    if (failing && !stop) store.run("DELETE FROM memory_uses WHERE memory = ?", seq);
    const trust = memory.trust === "trusted" ? "trusted" : stop ? "untrusted" : "trial";
    // Trust is this project's own view, so it must not make the record look newer to a merge.
    updateMemory(store, memory, { trust, updated_at });
    if (!stop) settleStanding(store, id);
    return { id, content, origin, trust };
  });
}
