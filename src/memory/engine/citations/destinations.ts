import { posix } from "node:path";
import { familyOf, walk } from "../../../code/engine/mod.ts";
import type { Citation, CitationVerdict } from "./citation.ts";
import { changedAt, type CitedFile, entryAt } from "./cited_file.ts";

/** How many files a search or a brief reads to follow one citation. */
const QUICK_LOOK = 200;
/** How long a search that found nothing stands, so that a dead citation does not slow every call. */
const NOT_FOUND_FOR_MS = 10_000;
/** The time of a rename is known only to the second, and lags the clock by a tick. */
const CLOCK_LAG_MS = 1020;

/** Where each citation's code was last found, or when it was last looked for in vain. */
const lastSeen = new Map<string, string | number>();

/** Looks for code in the files that it may have moved to. */
export class Destinations {
  #files?: { path: string; changed: number }[];

  constructor(
    private readonly root: string,
    private readonly thorough: boolean,
    private readonly read: (path: string) => CitedFile | undefined,
  ) {}

  /** What `locate` says of the files that cited code may have gone to, preferring a relocation. */
  async find(
    citation: Citation,
    fileIsGone: boolean,
    locate: (source: CitedFile) => Promise<CitationVerdict | undefined>,
  ): Promise<CitationVerdict | undefined> {
    const key = `${this.root}\0${citation.path}\0${citation.code!.hash}\0${citation.at}`;
    const seen = this.thorough ? undefined : lastSeen.get(key);
    if (typeof seen === "number" && Date.now() - seen < NOT_FOUND_FOR_MS) return undefined;
    const lookIn = async (paths: string[]) => {
      let changed: CitationVerdict | undefined;
      for (const path of paths) {
        const source = this.read(path);
        const verdict = source && await locate(source);
        if (verdict?.state === "relocated") return verdict;
        changed ??= verdict;
      }
      return changed;
    };
    const found = await lookIn(typeof seen === "string" ? [seen] : []) ??
      await lookIn(this.#candidates(citation, fileIsGone));
    if (!this.thorough) lastSeen.set(key, found?.now?.path ?? Date.now());
    return found;
  }

  /**
   * A move touches the file that it goes to, so an older copy elsewhere is not the cited code. Only
   * renaming a folder leaves its files untouched, and then they keep their names.
   */
  #candidates({ path, at }: Citation, fileIsGone: boolean): string[] {
    const sameName = (other: string) => posix.basename(other) === posix.basename(path);
    const kind = kindOf(path);
    const candidates = (this.#files ??= this.#list())
      .filter((file) => file.changed >= at - CLOCK_LAG_MS || (fileIsGone && sameName(file.path)))
      .map((file) => file.path)
      .filter((other) => other !== path && (kindOf(other) === kind || stem(other) === stem(path)))
      .sort((a, b) => Number(sameName(b)) - Number(sameName(a)));
    return this.thorough ? candidates : candidates.slice(0, QUICK_LOOK);
  }

  /** The project's files, the last changed first. */
  #list(): { path: string; changed: number }[] {
    return walk(this.root).flatMap((path) => {
      const entry = entryAt(this.root, path);
      return entry ? { path, changed: changedAt(entry) } : [];
    }).sort((a, b) => b.changed - a.changed);
  }
}

function kindOf(path: string): string {
  return familyOf(path) ?? posix.extname(path);
}

function stem(path: string): string {
  return posix.parse(path).name;
}
