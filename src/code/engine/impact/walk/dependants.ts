import { type Definition, isTopLevel } from "../../graph/definitions.ts";
import { lazy, memoized } from "../../graph/memo.ts";
import { isTestPath } from "../../graph/test_paths.ts";
import { purposeOf } from "../../search/file_purposes.ts";
import type { Subject } from "../targets.ts";
import { isSettings } from "../text/file_text.ts";
import { EFFORT_OF_READING } from "../text/word_search.ts";
import { usesOfFile, usesOfPackage } from "../uses/file_uses.ts";
import { isRare } from "../uses/in_text.ts";
import { usesOfName, usesOfSymbol } from "../uses/name_uses.ts";
import { usesByOtherSpelling, usesByPart } from "../uses/spellings.ts";
import { isPrivate, isTestCase, unnamedWayTo, usesOfWholeModule } from "../uses/unnamed.ts";
import type { Account, Sources, Unlisted, Use } from "../uses/use.ts";
import { allImporters, implicitUsers, intoImporter } from "./importers.ts";
import { type Reached, spread, type Step } from "./spread.ts";
import {
  partOf,
  stepBy,
  stepsToAliases,
  stepsToOverriders,
  stepsToReceivers,
  stepToImporter,
} from "./steps.ts";

/** How a walk weighs missing something against listing too much. */
export interface Policy {
  /** Whether every doubt is followed, as choosing tests needs. */
  isThorough: boolean;
  /** After so much searching it follows imports, which is faster and lists more. */
  mostEffort: number;
  deepest: number;
  /** How many of the nearest files and tests are wanted, if not all. */
  enough?: number;
}

/** A name that may be used in more files than this is a common one, as `toString` is. */
const MOST_DOUBTFUL_FILES = 10;

/** All that depends on some subjects, directly or not. */
export class Dependants {
  /** The subjects included. A thing may be here more than once. */
  readonly reached: Reached[];
  /** Every step that was seen, also to what had been reached already. */
  readonly steps: Step[][] = [];
  /** The lines that use the subjects themselves. */
  readonly direct: Use[] = [];
  readonly unlisted: Unlisted = { mentions: 0, namesakes: 0, generated: 0 };
  /** The symbols that may run without being named, each with the reason. */
  readonly unnamed: { definition: Definition; why: string }[] = [];
  /** What it went on from by imports, for having searched enough. */
  readonly unsearched: Reached[] = [];
  /** The files that may use a symbol of a target file, on too weak a sign to be listed. */
  readonly doubted = new Set<string>();
  /** Whether it left out far files, having found enough. */
  readonly isCut: boolean;

  constructor(
    private readonly sources: Sources,
    subjects: Subject[],
    private readonly policy: Policy,
  ) {
    const { deepest } = policy;
    const searched = spread(subjects, { deepest, limit: sources.time }, (from) => {
      const steps = this.#stepsFrom(from);
      this.steps.push(steps);
      return steps;
    });
    const { reached: beyond, isCut } = allImporters(
      sources,
      this.unsearched,
      deepest,
      policy.enough,
    );
    this.isCut = isCut;
    this.steps.push(beyond);
    this.reached = searched.concat(beyond);
  }

  #stepsFrom(from: Reached): Step[] {
    const { graph, words } = this.sources;
    const { path, symbol, name } = from;
    const isSubject = from.reason === "" && !from.isIndirect;
    if (name !== undefined) {
      const account = usesOfName(this.sources, name, from.lost && { path, symbol: from.lost });
      return [...this.#steps(this.#direct(account), name), ...stepsToAliases(this.sources, from)];
    }
    // A folder or a large change may be thousands of subjects, so they have a limit too.
    if (words.effort > this.policy.mostEffort * (isSubject ? 20 : 1)) {
      this.unsearched.push(from);
      return [];
    }
    if (symbol === undefined) return this.#fromFile(from, isSubject);
    return this.#fromSymbol(from, graph.definitions.of(path)[symbol]!, isSubject);
  }

  #fromSymbol(from: Reached, definition: Definition, isSubject: boolean): Step[] {
    const { sources, policy: { isThorough } } = this;
    const { graph, words } = sources;
    const { path, index, symbol } = definition;
    const name = graph.definitions.fullName(definition);
    const account = usesOfSymbol(
      sources,
      definition,
      isSubject ? "all" : isThorough ? "indexed" : "near",
    );
    const named = isSubject
      ? this.#direct(account)
      : this.#plausible(from, definition, account.uses);
    if (from.depth === 0 && named.length < account.uses.length) {
      for (const use of new Set(account.uses).difference(new Set(named))) {
        this.doubted.add(use.path);
      }
    }
    const isShared = isTopLevel(symbol) && !isPrivate(sources, definition);
    const unspelled = [
      ...usesByPart(sources, definition),
      ...from.depth === 0 || isThorough ? usesByOtherSpelling(sources, definition) : [],
      ...isShared && (isThorough || !from.guessed) ? this.#wholeTakers(path) : [],
    ];
    const steps = this.#steps([...named, ...unspelled], name, definition);

    if (isTestCase(sources, definition)) return steps;
    const why = unnamedWayTo(sources, definition, named);
    if (why) this.unnamed.push({ definition, why });
    const holder = graph.holderOf(definition);
    const isUnused = unspelled.length === 0 &&
      named.every((use) => use.kind === "import" || use.path === path && use.symbol === index);
    if (symbol.visible) steps.push(partOf(from, symbol.parent));
    else if (why || isUnused && (isSubject && holder || isTestPath(path))) {
      const container = { ...partOf(from, holder?.index), path: holder?.path ?? path };
      steps.push({ ...container, guessed: true, isIndirect: true });
    }
    // A component is used as a whole.
    if (words.textOf(path).isMarkup) steps.push(partOf(from));
    if (from.depth > 0 || from.isIndirect) return steps;
    const members = graph.definitions.membersOf(path, index).filter((it) => !it.symbol.visible);
    return [
      ...steps,
      ...members.map((member) => partOf(from, member.index)),
      ...stepsToOverriders(sources, definition),
      ...isThorough ? [] : stepsToReceivers(sources, definition, named),
    ];
  }

  #fromFile(from: Reached, isSubject: boolean): Step[] {
    const { sources, policy: { isThorough } } = this;
    const { graph, time } = sources;
    const { path, depth } = from;
    const edges = graph.importersOf(path, time);
    if (edges.length === 0 && depth > 0 && isTestPath(path)) return [];
    const isSpent = () => (sources.words.effort += EFFORT_OF_READING) > this.policy.mostEffort;
    const steps = edges.flatMap((edge) =>
      isThorough || isSpent() ? stepToImporter(path, edge) : intoImporter(sources, from, edge)
    );
    // Loading a file runs it, so for tests every importer counts, and its symbols add nothing.
    for (const { index, symbol } of depth === 0 || !isThorough ? graph.definitions.of(path) : []) {
      if (!symbol.visible) steps.push({ ...partOf(from, index), isIndirect: true });
    }
    const isLoadedUnseen = edges.length === 0 &&
      (isThorough ||
        !isSettings(path) &&
          !["example", "benchmark"].includes(purposeOf({ path, language: null })));
    if (!isSubject && !isLoadedUnseen) return steps;
    const account = usesOfFile(sources, path, new Set(edges.map((edge) => edge.path)));
    if (from.packageName) account.uses.push(...usesOfPackage(sources, from.packageName));
    return steps.concat(
      this.#steps(
        isSubject
          ? this.#direct(account)
          : account.uses.filter((use) => isThorough || !isSettings(use.path)),
        path,
      ),
      isSubject ? implicitUsers(sources, path, !isThorough) : [],
    );
  }

  readonly #wholeTakers = memoized((path) => usesOfWholeModule(this.sources, path));

  #direct({ uses, ...unlisted }: Account): Use[] {
    for (const use of uses) this.direct.push(use);
    for (const kind of ["mentions", "namesakes", "generated"] as const) {
      this.unlisted[kind] += unlisted[kind];
    }
    return uses;
  }

  /**
   * The uses worth following from something that is itself only affected. One guess does not lead
   * to another, and a common name counts only in code that also names its type or imports its file.
   */
  #plausible({ guessed }: Reached, definition: Definition, uses: Use[]): Use[] {
    const isTelling = isRare(definition.symbol.name);
    if (this.policy.isThorough) return uses.filter((use) => isTelling || !isSettings(use.path));
    const { graph, words, time } = this.sources;
    const { path } = definition;
    const holder = graph.holderOf(definition)?.symbol.name;
    const isTied = memoized((user) =>
      user === path || importers().has(user) ||
      !!holder && words.textOf(user).occurrencesOf(holder).length > 0
    );
    const importers = lazy(() => new Set(graph.importersOf(path, time).map((edge) => edge.path)));
    const areFew = new Set(uses.filter((use) => !use.resolved).map((use) => use.path)).size <=
      MOST_DOUBTFUL_FILES;
    return uses.filter((use) =>
      use.resolved || !guessed && (isTelling && areFew || use.kind !== "text" && isTied(use.path))
    );
  }

  #steps(uses: Use[], name: string, used?: Definition): Step[] {
    return uses.map((use) => stepBy(this.sources, use, name, this.policy.isThorough, used));
  }
}
