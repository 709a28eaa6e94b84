import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { clip, listed, oneLine } from "../../../lib/text/phrases.ts";
import { tellingLines } from "../../../lib/text/telling_lines.ts";
import { citeExistingPaths } from "../citations/capture.ts";
import { findDuplicate, insertMemory, updateMemory } from "../records.ts";

const MAX_LESSONS = 20;
const LISTED_NAMES = 12;
const LESSON_FILES = 3;
const LISTED_SETBACKS = 5;

/** What a finished run leaves behind. The outcome comes from its evidence. */
export interface Episode {
  run: string;
  goal: string;
  outcome: "verified" | "unverified" | "failed";
  files: string[];
  evidence: { check: string; passed: boolean }[];
  /** Failures on the way, with what was changed and said when the task then passed. */
  setbacks: { task: string; description: string; error: string; fix?: string; files: string[] }[];
  lessons: string[];
  deviations: ("misread-requirement" | "scope-creep" | "tech-drift")[];
}

type Setback = Episode["setbacks"][number];

/**
 * Stores a run's episode, inside the caller's write, replacing any earlier one of that run. Each
 * failure that was fixed, and each lesson, also becomes a memory that later tasks can prove.
 */
export function recordEpisode({ root, store }: EngineContext, episode: Episode): void {
  store.write(() => {
    const content = summaryOf(episode);
    const earlier = store.get<{ seq: number }>(
      "SELECT memory AS seq FROM memory_episodes WHERE run = ?",
      episode.run,
    );
    const { seq } = earlier
      ? updateMemory(store, earlier, { content })
      : insertMemory(store, { type: "episode", content, origin: "run" });
    saveEpisode(store, seq, episode);

    // What was said to have worked is a lesson only once the tests have shown that it did.
    const lessons = episode.outcome !== "verified" ? [] : [
      ...episode.lessons.map((text) => ({ content: clip(text.trim(), 2000), files: [] })),
      ...episode.setbacks.filter(({ fix }) => fix !== undefined)
        .map((setback) => ({ content: lessonOf(setback), files: setback.files })),
    ];
    // A lesson seldom repeats what the work was, which is what a similar task will match.
    const metadata = JSON.stringify({ goal: clause(episode.goal, 300) });
    for (const { content, files } of lessons.slice(0, MAX_LESSONS)) {
      if (content === "" || findDuplicate(store, "lesson", content)) continue;
      const citations = citeExistingPaths(root, files.slice(0, LISTED_NAMES));
      insertMemory(store, { type: "lesson", content, metadata, origin: "run" }, citations);
    }
  });
}

/** Keeps the whole of an episode beside the memory that sums it up. */
export function saveEpisode(store: Store, seq: number, episode: Episode): void {
  const values = [episode.run, seq, episode.outcome, JSON.stringify(episode)];
  store.run("INSERT OR REPLACE INTO memory_episodes VALUES (?, ?, ?, ?)", ...values);
}

/** The whole of the episode that a memory sums up, if its run was in this project. */
export function episodeOf(store: Store, seq: number): Episode | undefined {
  const sql = "SELECT episode FROM memory_episodes WHERE memory = ?";
  const row = store.get<{ episode: string }>(sql, seq);
  return row && JSON.parse(row.episode);
}

function summaryOf({ goal, outcome, evidence, files, setbacks, deviations, lessons }: Episode) {
  const checks = new Map(evidence.map(({ check, passed }) => [check, passed]));
  const results = [...checks].map(([check, passed]) => `${check} ${passed ? "passed" : "failed"}`);
  return [
    `${clause(goal, 300)}: ${outcome}${
      results.length > 0 ? ` (${listed(results, LISTED_NAMES)})` : ""
    }.`,
    files.length > 0 && `Changed ${listed(files, LISTED_NAMES)}.`,
    deviations.length > 0 && `Deviated: ${[...new Set(deviations)].join(", ")}.`,
    ...setbacks.slice(0, LISTED_SETBACKS).map(lessonOf),
    ...lessons.slice(0, LISTED_SETBACKS).map((lesson) => `Lesson: ${clause(lesson, 300)}`),
  ].filter(Boolean).join("\n");
}

function lessonOf({ description, error, fix, files }: Setback): string {
  const failure = `"${clause(description, 160)}" failed: ${
    clause(error.length <= 200 ? error : tellingLines(error), 200)
  }.`;
  if (fix === undefined) return failure;
  const place = files.length > 0 ? ` in ${listed(files, LESSON_FILES)}` : "";
  return `${failure} Fixed${place}: ${clause(fix, 400)}.`;
}

function clause(text: string, limit: number): string {
  return clip(oneLine(text).replace(/\.$/, ""), limit);
}
