import type { Definition } from "../../graph/definitions.ts";
import type { FileText } from "../text/file_text.ts";
import { CROWD } from "../text/word_search.ts";
import type { Finding } from "./findings.ts";
import { isRare } from "./in_text.ts";
import { type Account, emptyAccount, type Sources, symbolAround, type Use } from "./use.ts";

/**
 * Where to look: in `all` files, in the `indexed` ones, which leaves out those too large to parse,
 * or `near`: for a plain name only in code, and for a common one only where its type is named or
 * its file imported.
 */
export type Extent = "all" | "indexed" | "near";

const PRECEDENCE: Finding["verdict"][] = ["this", "unknown", "own", "faint", "other", "mention"];

/** Keeps the account of one name. */
export class Ledger {
  readonly #account = emptyAccount();
  readonly #faint: Use[] = [];

  constructor(private readonly sources: Sources) {}

  /** The files to look into for a name. */
  *filesWith(name: string, extent: Extent, wanted?: Definition): Generator<FileText> {
    const { graph, words, time } = this.sources;
    const mentioning = () => words.filesWith(name, extent === "all");
    let paths: ReadonlySet<string>;
    if (!words.isCommon(name)) {
      // A reference need not spell its name, and an operator's name is in no posting of text.
      paths = new Set(graph.definitions.filesReferencing(name));
      if (extent !== "near" || isRare(name)) paths = mentioning().union(paths);
    } else if (wanted && extent === "near") {
      paths = filesNear(this.sources, wanted);
      if (paths.size > CROWD / 10) paths = paths.intersection(mentioning());
    } else {
      const defining = words.onlyDefining(name);
      if (wanted) defining.delete(wanted.path);
      for (const count of defining.values()) this.#account.namesakes += count;
      paths = mentioning().difference(defining);
    }
    let done = 0;
    for (const path of paths) {
      // Every call makes some headway, however little time it is given.
      if (done++ > 0 && time.isUp()) return;
      yield words.textOf(path);
    }
  }

  /** Enters each line once, by the strongest thing found on it. */
  record(file: FileText, findings: Finding[]): void {
    const rank = ({ verdict, kind }: Finding) =>
      2 * PRECEDENCE.indexOf(verdict) + +(kind === "import" || kind === "type");
    const [{ path }, account] = [file, this.#account];
    let last = 0;
    for (const finding of findings.sort((a, b) => a.line - b.line || rank(a) - rank(b))) {
      const { line, kind, verdict } = finding;
      if (last === line) continue;
      last = line;
      if (verdict === "own") continue;
      if (verdict === "mention") account.mentions++;
      else if (verdict === "other") account.namesakes++;
      else if (verdict !== "this" && file.isBundle()) account.generated++;
      else {
        const symbol = "symbol" in finding
          ? finding.symbol
          : symbolAround(this.sources.graph, path, line);
        const uses = verdict === "faint" ? this.#faint : account.uses;
        uses.push({ path, line, symbol, kind, resolved: verdict === "this" });
      }
    }
  }

  /**
   * Faint signs count for what no code names, since something must run that. A function that is
   * held as a value may also have become any object's member.
   */
  close(): Account {
    const account = this.#account;
    const inCode = account.uses.filter(({ kind }) => kind !== "import" && kind !== "text");
    const isHeld = inCode.some(({ kind }) => kind === "use");
    for (const use of this.#faint) {
      const isText = use.kind === "text";
      if (inCode.length === 0 || isHeld && !isText) account.uses.push(use);
      else account[isText ? "mentions" : "namesakes"]++;
    }
    return account;
  }
}

/** A symbol's file, those that import it, and those that name the type that it belongs to. */
function filesNear({ graph, words, time }: Sources, definition: Definition): Set<string> {
  const holder = graph.holderOf(definition)?.symbol.name;
  return new Set([
    definition.path,
    ...graph.importersOf(definition.path, time).map(({ path }) => path),
    ...holder ? words.filesWith(holder, false) : [],
  ]);
}
