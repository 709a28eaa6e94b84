import type { ImportFact } from "../languages/file_facts.ts";
import { type Family, familyOf } from "../languages/languages.ts";
import type { ProjectFiles } from "./project_files.ts";
import { dartRule } from "./rules/dart.ts";
import { goRule } from "./rules/go.ts";
import { bashRule, cRule, rubyRule } from "./rules/includes.ts";
import { csharpRule, jvmRule, phpRule } from "./rules/namespaces.ts";
import { pythonRule } from "./rules/python.ts";
import type { ImportRule, Located, Module } from "./rules/rule.ts";
import { rustRule } from "./rules/rust.ts";
import { scriptRule } from "./rules/script.ts";
import { swiftRule } from "./rules/swift.ts";

const RULES: Record<Family, (layout: ProjectFiles) => ImportRule> = {
  script: scriptRule,
  python: pythonRule,
  go: goRule,
  rust: rustRule,
  jvm: jvmRule,
  c: cRule,
  csharp: csharpRule,
  ruby: rubyRule,
  php: phpRule,
  bash: bashRule,
  swift: swiftRule,
  dart: dartRule,
};

/** One file's dependence on another. */
export interface FileEdge {
  /** The file at the other end. */
  path: string;
  /** The line, in the dependent file, that says so. */
  line: number;
  /** Whether the language's rules lead there. If not, the edge is a guess. */
  resolved: boolean;
  /** The name that is used, where no import names the file. */
  uses?: string;
  /** Whether the import is inside a function or only for types. */
  deferred?: boolean;
}

/** Applies the import rules. It knows paths and manifests, and needs no file's facts. */
export class Modules {
  readonly #rules = new Map<Family, ImportRule>();
  readonly #located = new Map<string, Located | undefined>();

  constructor(readonly layout: ProjectFiles) {}

  /** The rule for a source file. */
  ruleOf(path: string): ImportRule {
    const family = familyOf(path)!;
    return this.#rules.getOrInsertComputed(family, () => RULES[family](this.layout));
  }

  locate(from: string, specifier: string): Located | undefined {
    const key = `${from}\0${specifier}`;
    return this.#located.getOrInsertComputed(key, () => this.ruleOf(from).locate(from, specifier));
  }

  /** The files that a file's imports name, each with its best edge. */
  edgesFrom(from: string, imports: ImportFact[]): Map<string, FileEdge> {
    const edges = new Map<string, FileEdge>();
    for (const fact of imports) for (const edge of this.edgesOf(from, fact)) keepBest(edges, edge);
    return edges;
  }

  /** The files that one import names. */
  edgesOf(from: string, { specifier, names, line, deferred }: ImportFact): FileEdge[] {
    const rule = this.ruleOf(from);
    // Not remembered: this is asked once of every import in the project.
    const located = rule.locate(from, specifier);
    if (!located || located.rest?.length) return [];
    const modules = new Set<Module | undefined>(names.length === 0 ? [located] : []);
    for (const { imported } of names) {
      // Where names are followed to their definitions, the module they pass through is no edge.
      const passedThrough = rule.implicitDependencies && imported !== "*";
      modules.add(rule.submodule?.(located, imported) ?? (passedThrough ? undefined : located));
    }
    return [...modules].flatMap((module) => {
      if (!module || module.kind === "namespace") return [];
      const paths = module.kind === "file" ? [module.path] : rule.filesOf?.(module.path) ?? [];
      return paths.map((path) => ({ path, line, resolved: !located.guessed, deferred }));
    }).filter(({ path }) => path !== from);
  }
}

/** Adds an edge, unless a surer one leads to the same file. */
export function keepBest(edges: Map<string, FileEdge>, edge: FileEdge): void {
  const known = edges.get(edge.path);
  const strength = ({ resolved, deferred, uses }: FileEdge) =>
    2 * Number(resolved) + Number(!deferred && !uses);
  if (!known || strength(edge) > strength(known)) edges.set(edge.path, edge);
}
