import type { EngineContext } from "../../core/engine/context.ts";
import { ensureStateDir } from "../../core/engine/state_files.ts";
import { IndexDatabase } from "./index/database.ts";
import { type IndexRequest, leftOut, withIndex } from "./index/open.ts";

/** What an index holds, and what bringing it up to date took. */
export type IndexSummary = Awaited<ReturnType<typeof updateIndex>>;

/** Brings the index up to date, from nothing if `rebuild` is set. */
export function updateIndex(context: EngineContext, request: IndexRequest, rebuild = false) {
  // A query can do with an index in memory, but this is asked to keep one.
  ensureStateDir(context);
  if (rebuild) IndexDatabase.remove(context);
  return withIndex(context, request, (refreshed) => {
    const { index, parsed, removed, pending } = refreshed;
    const byLanguage = [...Map.groupBy(index.files, ({ language }) => language ?? "text")]
      .sort((a, b) => b[1].length - a[1].length);
    return {
      files: index.files.length,
      /** Files by language. Documents and other text count as "text". */
      languages: Object.fromEntries(byLanguage.map(([name, files]) => [name, files.length])),
      parsed,
      removed,
      pending,
      skipped: leftOut(refreshed),
      /** Files of which a part is indexed only as text. */
      reduced: index.reduced(),
      path: index.database.path,
    };
  });
}
