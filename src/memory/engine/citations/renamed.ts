import { join } from "node:path";
import { statIfPresent } from "../../../lib/files.ts";
import type { Store } from "../../../core/engine/store.ts";
import type { Citation } from "./citation.ts";
import type { Judge } from "./judge.ts";
import { readCitedFile } from "./cited_file.ts";
import type { CitedPath, CitedPathMatcher } from "../search/related.ts";

const NEWEST_PATHS = 1000;
const MOST_FOLLOWED = 50;

/** Where the code is now that usable memories cite in files that are gone, if work may touch it. */
export async function renamedCitations(
  store: Store,
  judge: Judge,
  matchers: CitedPathMatcher[],
): Promise<CitedPath[]> {
  if (matchers.length === 0) return [];
  const gone = store.all<{ path: string }>(
    "SELECT path FROM memory_citations GROUP BY path ORDER BY max(memory) DESC LIMIT ?",
    NEWEST_PATHS,
  ).map(({ path }) => path).filter((path) => !statIfPresent(join(judge.root, path)));
  if (gone.length === 0) return [];
  const files = matchers.map(({ base }) => readCitedFile(judge.root, base));
  const orphans = store.all<{ seq: number; citation: string }>(
    `SELECT seq, citation FROM json_each(?) CROSS JOIN memory_citations AS c ON c.path = value
     CROSS JOIN memories ON seq = memory WHERE retired IS NULL AND trust != 'untrusted'
     ORDER BY seq DESC`,
    JSON.stringify(gone),
  ).map(({ seq, citation }) => ({ seq, citation: JSON.parse(citation) as Citation }))
    // Following a citation lists the whole project, which files that lack its lines can spare us.
    .filter(({ citation: { code } }) =>
      code && files.some((file) => !file || file.shareOf(code.marks) > 0.5)
    );
  const moved: CitedPath[] = [];
  for (const { seq, citation } of orphans.slice(0, MOST_FOLLOWED)) {
    const { now } = await judge.verdict(citation);
    if (now) moved.push({ seq, path: now.path });
  }
  return moved;
}
