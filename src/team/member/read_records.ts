import { join } from "node:path";
import * as z from "zod";
import { readTextIfPresent } from "../../lib/files.ts";
import { tryJson } from "../../lib/json.ts";
import { changeOwnFile } from "./own_files.ts";
import { teamFolder } from "./folder.ts";

const MOST_KEPT = 5000;
const FILE = z.array(z.tuple([z.string(), z.string()]));

/** Notes which version of each of a team's records the user was last shown whole. */
export function noteRead(team: string, records: { id: string; digest?: string }[]): void {
  changeOwnFile(filePath(), (text) => {
    const digests = parse(text);
    for (const { id, digest } of records) {
      if (digest === undefined) continue;
      digests.delete(`${team} ${id}`);
      digests.set(`${team} ${id}`, digest);
    }
    return JSON.stringify([...digests].slice(-MOST_KEPT));
  });
}

/** The digests of those of some records that the user has read. */
export function digestsRead(team: string, ids: string[]): string[] {
  const digests = parse(readTextIfPresent(filePath()));
  return ids.flatMap((id) => digests.get(`${team} ${id}`) ?? []);
}

function filePath(): string {
  return join(teamFolder(), "read.json");
}

// To lose this file only means reading a record again.
function parse(text?: string): Map<string, string> {
  return new Map(FILE.safeParse(tryJson(text)).data);
}
