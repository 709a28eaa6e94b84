import type { ImportFact } from "../languages/file_facts.ts";
import { type Family, familyOf } from "../languages/languages.ts";
import type { ProjectFiles } from "./project_files.ts";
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

  /** The files that an import names. */
  edgesOf(from: string, { specifier, names, line, deferred }: ImportFact): FileEdge[] {
    const located = this.locate(from, specifier);
    if (!located || located.rest?.length) return [];
    const rule = this.ruleOf(from);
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
