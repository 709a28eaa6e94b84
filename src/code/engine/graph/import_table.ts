import { sha256 } from "../../../lib/hash.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { bytesOf, wordsOf } from "../index/database.ts";
import type { FileEdge, Modules } from "./modules.ts";
import type { TimeLimit } from "./time_limit.ts";

const FILES_A_TURN = 1000;
/** An edge is two words: the position of a file, then a line above these flags. */
const [RESOLVED, DEFERRED, FLAG_BITS] = [1, 2, 2];

/**
 * Which files import each file. Finding that out means resolving every import of the project, so it
 * is stored. Where an import leads depends only on which paths exist and on the manifests that the
 * rules read: while those are the same, only files whose content changed are resolved again.
 */
export class ImportTable {
  readonly #paths: string[];
  readonly #positions = new Map<string, number>();
  readonly #listing: string;
  /** For each path: the content whose imports were resolved, their length in words, and them. */
  #words: Uint32Array;
  #isComplete = false;
  /** The edges again, by the file that they lead to, and where each file's start. */
  #reversed?: { starts: Uint32Array; edges: Uint32Array };

  constructor(private readonly index: CodeIndex, private readonly modules: Modules) {
    const { layout } = modules;
    this.#paths = layout.paths().sort();
    this.#paths.forEach((path, at) => this.#positions.set(path, at));
    this.#listing = sha256(this.#paths.join("\0"));
    this.#words = new Uint32Array(2 * this.#paths.length);
    const stored = index.database.get<{ manifests: string; words: Uint8Array }>(
      `SELECT manifests, words FROM import_tables JOIN trees ON id = tree
       WHERE root = ? AND listing = ?`,
      layout.root,
      this.#listing,
    );
    if (!stored) return;
    const manifests = index.database.parse<[string, string][]>(stored.manifests);
    if (manifests.some(([path, hash]) => sha256(layout.text(path)) !== hash)) return;
    this.#words = wordsOf(stored.words);
  }

  /** The files whose imports name a file. If time runs out, those found so far. */
  importersOf(path: string, limit: TimeLimit): FileEdge[] {
    if (!this.#isComplete && !(this.#reversed && limit.isUp())) this.#update(limit);
    const { starts, edges } = this.#reversed!;
    const target = this.#positions.get(path);
    const importers: FileEdge[] = [];
    if (target === undefined) return importers;
    for (let at = starts[target]!; at < starts[target + 1]!; at += 2) {
      const word = edges[at + 1]!;
      importers.push({
        path: this.#paths[edges[at]!]!,
        line: word >>> FLAG_BITS,
        resolved: !!(word & RESOLVED),
        deferred: !!(word & DEFERRED),
      });
    }
    return importers;
  }

  #update(limit: TimeLimit): void {
    const outdated: string[] = [];
    this.#forEach((position, content) => {
      const path = this.#paths[position]!;
      if (content !== this.#contentOf(path)) outdated.push(path);
    });
    const fresh = new Map<string, number[]>();
    // Every call makes some headway, however little time it is given.
    while (fresh.size < outdated.length && (fresh.size === 0 || !limit.isUp())) {
      const turn = outdated.slice(fresh.size, fresh.size + FILES_A_TURN);
      for (const [path, imports] of this.index.importsOf(turn)) {
        const words: number[] = [];
        for (const edge of this.modules.edgesFrom(path, imports).values()) {
          const target = this.#positions.get(edge.path);
          const flags = (edge.resolved ? RESOLVED : 0) | (edge.deferred ? DEFERRED : 0);
          if (target !== undefined) words.push(target, edge.line << FLAG_BITS | flags);
        }
        fresh.set(path, words);
      }
    }
    this.#isComplete = fresh.size === outdated.length;
    if (outdated.length > 0) this.#store(fresh);
    this.#reverse();
  }

  /** 0 for a path that has no imports to resolve. */
  #contentOf(path: string): number {
    const file = this.index.file(path);
    return file?.language ? file.content : 0;
  }

  #store(fresh: Map<string, number[]>): void {
    const words: number[] = [];
    this.#forEach((position, content, start, end) => {
      const path = this.#paths[position]!;
      const [current, edges] = [this.#contentOf(path), fresh.get(path)];
      if (edges) words.push(current, edges.length);
      // The old edges of a file that there was no time for are dropped.
      else if (content !== current) return void words.push(0, 0);
      for (const word of edges ?? this.#words.subarray(start - 2, end)) words.push(word);
    });
    this.#words = Uint32Array.from(words);
    const { layout } = this.modules;
    const manifests = [...layout.textsRead].map(([path, text]) => [path, sha256(text)]);
    this.index.database.run(
      "REPLACE INTO import_tables SELECT id, ?, ?, ? FROM trees WHERE root = ?",
      ...[this.#listing, JSON.stringify(manifests), bytesOf(this.#words), layout.root],
    );
  }

  #reverse(): void {
    const words = this.#words;
    const starts = new Uint32Array(this.#paths.length + 1);
    this.#forEach((_position, _content, start, end) => {
      for (let at = start; at < end; at += 2) starts[words[at]! + 1]! += 2;
    });
    for (let at = 1; at < starts.length; at++) starts[at]! += starts[at - 1]!;
    const [next, edges] = [starts.slice(), new Uint32Array(starts.at(-1)!)];
    this.#forEach((position, _content, start, end) => {
      for (let at = start; at < end; at += 2) {
        const to = next[words[at]!]! += 2;
        edges[to - 2] = position;
        edges[to - 1] = words[at + 1]!;
      }
    });
    this.#reversed = { starts, edges };
  }

  /** Visits each path's entry, with where its edges start and end. */
  #forEach(visit: (position: number, content: number, start: number, end: number) => void): void {
    const words = this.#words;
    for (let position = 0, at = 0; position < this.#paths.length; position++) {
      const end = at + 2 + words[at + 1]!;
      visit(position, words[at]!, at + 2, end);
      at = end;
    }
  }
}
