import { familyOf } from "../../../../code/engine/mod.ts";
import { moduleName } from "../file_roles.ts";
import { anyWord, type ProjectTexts } from "../project_texts.ts";
import { divide } from "./divide.ts";
import type { ParsedUnit, Unit } from "./unit.ts";

/** Python and JavaScript call these without naming them. */
const CALLED_UNNAMED = /^(?:__\w+__|constructor|toString|toJSON|valueOf|then|\[.*)$/;

/** What a change to one file may alter. */
export interface Ripple {
  /** By `partOf`: functions, and files whose loading has another effect. */
  parts: Set<string>;
  /** Files in which more than a function's body is altered, so that they might not load. */
  reshaped: Set<string>;
  /** Whether anything changed that exists as the program runs. */
  isReal: boolean;
}

/** Names a function of a file, or without a key the loading of that file. */
export function partOf(path: string, key = ""): string {
  return `${path}\n${key}`;
}

/** Follows changes from unit to unit by their names, among the files that tests have loaded. */
export class Ripples {
  readonly #units = new Map<string, Promise<ParsedUnit[]>>();

  /** `typesRun` says that the runner checks types, or `wasRun` would not count for them. */
  constructor(
    private readonly texts: ProjectTexts,
    private readonly loaded: string[],
    private readonly options: { typesRun: boolean; wasRun(part: string): boolean },
  ) {}

  /** The units of a file as it is now. */
  unitsOf(path: string): Promise<ParsedUnit[]> {
    return this.#units.getOrInsertComputed(path, () => {
      const text = this.texts.of(path);
      return text ? divide(path, text) : Promise.resolve([]);
    });
  }

  /** What may differ between a file with these units and the file as it is. Unknown ones all do. */
  async from(path: string, old: Unit[] | undefined): Promise<Ripple> {
    const now = await this.unitsOf(path);
    const ripple: Ripple = { parts: new Set(), reshaped: new Set(), isReal: !old };
    if (!old) ripple.parts.add(partOf(path));
    const before = new Map(old?.map((unit) => [unit.key, unit]));
    const after = new Map<string, Unit>(now.map((unit) => [unit.key, unit]));
    const changed = [...new Map([...before, ...after]).values()].filter(({ key, scope }) =>
      before.get(key)?.hash !== after.get(key)?.hash || before.get(key)?.scope !== scope
    ).filter(({ kind }) => kind !== "type" || this.options.typesRun);

    /** Names whose meaning changed, each with the file that says so. It grows as it is read. */
    const meanings = new Map<string, { path: string; name: string; scope: Unit["scope"] }>();
    const rename = (path: string, names: string[], scope: Unit["scope"]) => {
      for (const name of names) {
        meanings.set(`${scope === "project" ? "" : path} ${name}`, { path, name, scope });
      }
    };
    const alterMembers = async (path: string, owner: string) => {
      for (const unit of await this.unitsOf(path)) {
        if (unit.owner === owner && unit.kind === "function") {
          ripple.parts.add(partOf(path, unit.key));
        }
      }
    };
    const alter = async (path: string, unit: Unit & Partial<ParsedUnit>) => {
      if (unit.kind === "function") {
        ripple.parts.add(partOf(path, unit.key));
        if (unit.isCached) rename(path, unit.names, unit.scope);
        return;
      }
      ripple.reshaped.add(path);
      if (unit.kind === "effect") return void ripple.parts.add(partOf(path));
      rename(path, unit.names, unit.scope);
      if (!unit.owner) return;
      await alterMembers(path, unit.owner);
      // Only the class's own methods can tell of a private member.
      if (unit.scope !== "file") rename(path, [unit.owner], "project");
    };

    for (const unit of changed) {
      ripple.isReal = true;
      await alter(path, unit);
      if (unit.kind !== "function") continue;
      const [was, is] = [before.get(unit.key), after.get(unit.key)];
      const isUnnamed = unit.names.some((name) => CALLED_UNNAMED.test(name));
      const hasNewHead = was?.head !== is?.head &&
        (familyOf(path) === "python" || this.options.typesRun);
      // One that no test ran may still be inspected, compiled, or called with the wrong arguments.
      if (was && is && !hasNewHead && this.options.wasRun(partOf(path, unit.key))) continue;
      if (!isUnnamed) rename(path, unit.names, unit.scope);
      if (!was || !is) ripple.reshaped.add(path);
      if (!unit.owner || (was && is)) continue;
      // A member that came or went may be found by reflection, or hide that of a base.
      const isCalledByTheChange = !isUnnamed &&
        changed.some((other) =>
          other !== unit &&
          unit.names.some((name) => (other as Partial<ParsedUnit>).words?.has(name))
        );
      if (isCalledByTheChange) continue;
      await alterMembers(path, unit.owner);
      if (isUnnamed || now.some((other) => other.owner === unit.owner && other.isDerived)) {
        rename(path, [unit.owner], "project");
      }
    }

    for (const { path: from, name, scope } of meanings.values()) {
      for (const file of this.#filesSeeing(from, name, scope)) {
        for (const unit of await this.unitsOf(file)) {
          if (unit.words.has(name) && (unit.kind !== "type" || this.options.typesRun)) {
            await alter(file, unit);
          }
        }
      }
    }
    return ripple;
  }

  #filesSeeing(path: string, name: string, scope: Unit["scope"]): string[] {
    if (scope === "file") return [path];
    const akin = this.loaded.filter((other) =>
      other !== path && familyOf(other) === familyOf(path)
    );
    const naming = this.texts.matching(anyWord([name]), akin);
    return [
      path,
      ...scope === "module"
        ? this.texts.matching(takesFrom(moduleName(path), name), naming)
        : naming,
    ];
  }
}

/** Matches Python that takes a name from a module. */
function takesFrom(module: string, name: string): RegExp {
  const [from, taken] = [RegExp.escape(module), RegExp.escape(name)];
  return new RegExp(
    `\\b${from}\\.${taken}\\b|\\b${from}["']?, ["']${taken}\\b|\\b${from} as |` +
      `(?:\\b${from}|from \\.+) import (?:\\*|(?:\\([^)]*|.*)\\b${taken}\\b)`,
  );
}
