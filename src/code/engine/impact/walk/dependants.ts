import { type Definition, isTopLevel } from "../../graph/definitions.ts";
import { memoized } from "../../graph/memo.ts";
import { folderOf, isBelow, nameOf, stemOf } from "../../graph/project_files.ts";
import { isTestPath } from "../../graph/test_paths.ts";
import { familyOf } from "../../languages/languages.ts";
import type { Subject } from "../targets.ts";
import { isSettings } from "../text/file_text.ts";
import { isRare } from "../uses/in_text.ts";
import { usesOfFile } from "../uses/file_uses.ts";
import { usesOfName, usesOfSymbol } from "../uses/name_uses.ts";
import {
  isPrivate,
  isTestCase,
  unnamedWayTo,
  usesByPrefix,
  usesOfWholeModule,
} from "../uses/unnamed.ts";
import type { Account, Sources, Unlisted, Use } from "../uses/use.ts";
import { type Reached, spread, type Step } from "./spread.ts";

/** How a walk weighs missing something against listing too much. */
export interface Policy {
  /** Whether every doubt is followed, as choosing tests needs. */
  isThorough: boolean;
  /** After looking into so many files it follows whole files, which is faster and lists more. */
  mostVisits: number;
  deepest: number;
}

/** Away from the subjects, a plain name with possible uses in more files than this tells nothing. */
const MOST_DOUBTFUL_FILES = 10;
const VERBS = {
  call: "calls",
  inherit: "extends",
  use: "uses",
  type: "uses",
  import: "imports",
  text: "names",
};

/** All that depends on some subjects, directly or not. */
export class Dependants {
  /** The subjects included. A thing may be here more than once. */
  readonly reached: Reached[];
  /** The lines that use the subjects themselves. */
  readonly direct: Use[] = [];
  readonly unlisted: Unlisted = { mentions: 0, namesakes: 0, generated: 0 };
  /** Every step into a file that holds tests. */
  readonly intoTests: Step[] = [];
  /** The symbols that may run without being named, each with the reason. */
  readonly unnamed: { definition: Definition; why: string; depth: number }[] = [];
  /** Whether it went on by whole files. */
  isCoarse = false;

  constructor(
    private readonly sources: Sources,
    subjects: Subject[],
    private readonly policy: Policy,
  ) {
    const reach = { deepest: policy.deepest, limit: sources.time };
    this.reached = spread(subjects, reach, (from, isOpen) => {
      const steps = this.#stepsFrom(from, isOpen);
      if (policy.isThorough) { for (const step of steps) this.intoTests.push(step); }
      return steps;
    });
  }

  #stepsFrom(from: Reached, isOpen: (path: string) => boolean): Step[] {
    const { path, symbol, name } = from;
    const isSubject = from.reason === "" && !from.isIndirect;
    if (name !== undefined) {
      const account = usesOfName(this.sources, name, from.isLocal ? path : undefined);
      return this.#steps(this.#direct(account), name);
    }
    const isSpent = !isSubject && this.sources.words.visits > this.policy.mostVisits;
    this.isCoarse ||= isSpent;
    if (symbol === undefined) return this.#fromFile(from, isSpent, isOpen);
    if (isSpent) return [partOf(from)];
    return this.#fromSymbol(from, this.sources.graph.definitions.of(path)[symbol]!, isSubject);
  }

  #fromSymbol(from: Reached, definition: Definition, isSubject: boolean): Step[] {
    const { sources, policy } = this;
    const { graph, words } = sources;
    const { path, index, symbol } = definition;
    const isInTest = isTestPath(path) || familyOf(path) === "rust";
    if (!isSubject && isInTest && isTestCase(sources, definition)) return [];
    const name = graph.definitions.fullName(definition);
    const account = usesOfSymbol(sources, definition, isSubject);
    const named = isSubject
      ? this.#direct(account)
      : this.#plausible(from, definition, account.uses);
    const isShared = isTopLevel(symbol) && !isPrivate(sources, definition);
    const unspelled = [
      ...usesByPrefix(sources, definition),
      ...isShared && (policy.isThorough || !from.guessed) ? this.#wholeTakers(path) : [],
    ];
    const steps = this.#steps([...named, ...unspelled], name, definition);

    const why = unnamedWayTo(sources, definition, named);
    if (why) this.unnamed.push({ definition, why, depth: from.depth });
    const holder = graph.holderOf(definition);
    const isUnused = named.every((use) =>
      use.kind === "import" || use.path === path && use.symbol === index
    );
    if (symbol.visible) steps.push(partOf(from, symbol.parent));
    else if (why || isUnused && (isSubject && holder || isTestPath(path))) {
      steps.push({
        ...partOf(from, holder?.index),
        path: holder?.path ?? path,
        guessed: true,
        isIndirect: true,
      });
    }
    // A component is used as a whole.
    if (words.textOf(path).isMarkup) steps.push(partOf(from));
    if (from.depth === 0 && !from.isIndirect) {
      for (const member of graph.definitions.membersOf(path, index)) {
        if (!member.symbol.visible) {
          steps.push({ ...partOf(from, member.index), reason: `is in ${name}` });
        }
      }
      steps.push(...this.#overriders(definition, name));
    }
    return steps;
  }

  /** They must keep in step with a target's signature, but its body does not affect their users. */
  #overriders({ path, index, symbol }: Definition, name: string): Step[] {
    const { graph } = this.sources;
    const isDeclared = graph.definitions.of(path)[symbol.parent ?? -1]?.symbol.kind === "interface";
    return graph.overridersOf(path, index).map((method) => ({
      path: method.path,
      symbol: method.index,
      reason: `${graph.definitions.fullName(method)} ${
        isDeclared ? "implements" : "overrides"
      } ${name} (line ${method.symbol.startLine})`,
      guessed: false,
      last: true,
    }));
  }

  #fromFile(from: Reached, isSpent: boolean, isOpen: (path: string) => boolean): Step[] {
    const { graph, words, time } = this.sources;
    const { isThorough } = this.policy;
    const { path, depth } = from;
    const edges = graph.importersOf(path, time);
    const bySymbols = !isSpent && (depth === 0 || !isThorough);
    const steps: Step[] = [];
    for (const { path: importer, line, uses, resolved } of edges) {
      if (isSpent && !isThorough && !isOpen(importer)) continue;
      // An importer that asks for names is followed through its uses of them.
      const last = bySymbols && !isThorough && words.textOf(path).family !== undefined &&
        graph.definitions.importsOf(importer).find((fact) => fact.line === line)?.names.length !==
          0;
      const reason = `${uses ? `uses ${uses} of` : "imports"} ${path} (line ${line})`;
      steps.push({ path: importer, reason, guessed: !resolved, last });
    }
    if (isSpent) return steps;
    const symbols = graph.definitions.of(path).filter(({ symbol }) => !symbol.visible);
    const isLeaf = edges.length === 0 && depth > 0 && isTestPath(path);
    for (const { index } of bySymbols && !isLeaf ? symbols : []) {
      steps.push({
        ...partOf(from, index),
        reason: from.reason || `is in ${path}`,
        isIndirect: true,
      });
    }
    const isSubject = from.reason === "";
    const isLoadedUnseen = edges.length === 0 && !isLeaf && (isThorough || !isSettings(path));
    if (isSubject || isLoadedUnseen) {
      const account = usesOfFile(this.sources, path, new Set(edges.map((edge) => edge.path)));
      steps.push(...this.#steps(isSubject ? this.#direct(account) : account.uses, path));
    }
    if (!isSubject) return steps;
    return [...steps, ...this.#implicitUsers(path, symbols.length === 0)];
  }

  /** Those that a file affects though they name neither it nor a symbol that it still has. */
  #implicitUsers(changed: string, hasNoSymbols: boolean): Step[] {
    const { index } = this.sources.graph.definitions;
    if (nameOf(changed) === "__init__.py") {
      return index.paths().filter((path) =>
        path.endsWith(".py") && isBelow(folderOf(changed), path)
      )
        .map((path) => ({
          path,
          reason: `is loaded after ${changed}`,
          guessed: true,
          last: !this.policy.isThorough,
        }));
    }
    const family = familyOf(changed);
    if (!hasNoSymbols || family === "script" || family === "python" || isSettings(changed)) {
      return [];
    }
    // Many languages name a file after the class in it.
    const name = stemOf(changed).replace(
      /(?:^|_)(\w)/g,
      (_, letter: string) => letter.toUpperCase(),
    );
    const isAkin = ({ path }: Use) =>
      path !== changed && path.split(".").at(-1) === changed.split(".").at(-1);
    return this.#steps(usesOfName(this.sources, name).uses.filter(isAkin), name);
  }

  readonly #wholeTakers = memoized((path) => usesOfWholeModule(this.sources, path));

  #direct({ uses, ...unlisted }: Account): Use[] {
    for (const use of uses) this.direct.push(use);
    for (const kind of ["mentions", "namesakes", "generated"] as const) {
      this.unlisted[kind] += unlisted[kind];
    }
    return uses;
  }

  /** The uses worth following from something that is itself only affected. */
  #plausible({ guessed }: Reached, { path, symbol }: Definition, uses: Use[]): Use[] {
    const { words } = this.sources;
    const isTelling = isRare(symbol.name);
    const possible = uses.filter((use) => {
      if (use.resolved) return false;
      const { family } = words.index.file(use.path)?.language ? { family: familyOf(use.path) } : {};
      if (family === familyOf(path)) {
        return this.policy.isThorough || isTelling || use.kind !== "text";
      }
      return isTelling || this.policy.isThorough && !family && !isSettings(use.path);
    });
    const areFew = this.policy.isThorough ||
      !guessed &&
        (isTelling || new Set(possible.map((use) => use.path)).size <= MOST_DOUBTFUL_FILES);
    return [...uses.filter((use) => use.resolved), ...areFew ? possible : []];
  }

  #steps(uses: Use[], name: string, definition?: Definition): Step[] {
    const { definitions } = this.sources.graph;
    return uses.map((use) => {
      const { path, symbol, kind, line } = use;
      const user = symbol === undefined ? "" : `${definitions.fullName({ path, index: symbol })} `;
      const verb = kind === "inherit" && definition?.symbol.kind === "method"
        ? "inherits"
        : VERBS[kind];
      // A compiled language's declarations shape what runs, but TypeScript's are erased.
      const isInert = kind === "type" &&
        (!this.policy.isThorough || symbol === undefined || familyOf(path) === "script");
      const reason = `${user}${verb} ${name} (line ${line})`;
      return {
        path,
        symbol,
        use,
        reason,
        guessed: !use.resolved,
        last: kind === "import" || isInert,
      };
    });
  }
}

/** A step to another symbol of the same file, or without one to the whole file. */
function partOf({ path, reason }: Reached, symbol?: number): Step {
  return { path, symbol, reason: reason || `is in ${path}`, guessed: false, free: true };
}
