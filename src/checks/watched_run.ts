import type { BareProject } from "../core/project/project.ts";
import type { Watched } from "./engine/freshness/watch.ts";

/**
 * Runs a check between two snapshots, and returns its result with what it ran on, ready for
 * `recordEvidence`. If files were touched meanwhile that the check is not known to write, `run` is
 * called a second time. Passing the `tree` that was just snapshotted spares the first snapshot.
 */
export async function watchedRun<Result extends { timedOut: boolean }>(
  { engine: { checks } }: BareProject,
  name: string,
  run: () => Promise<Result>,
  tree?: string,
): Promise<Result & Watched> {
  const watch = await checks.beginWatch(name, tree);
  // Should the engine stop, `judgeWatch` says so.
  checks.keepWatch(watch).catch(() => {});
  try {
    while (true) {
      const result = await run();
      const watched = await checks.judgeWatch(watch, !result.timedOut);
      if (watched) return { ...result, ...watched };
    }
  } finally {
    await checks.dropWatch(watch);
  }
}
