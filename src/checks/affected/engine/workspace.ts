import { posix } from "node:path";
import { familyOf } from "../../../code/engine/mod.ts";
import { parseManifest } from "../../../lib/manifests.ts";
import { isProse, isSample, servesTests } from "./file_roles.ts";
import type { ProjectTexts } from "./project_texts.ts";

const NAME_IN = {
  "Cargo.toml": /^\[package\][^]*?^name\s*=\s*["']([^"']+)/m,
  "pyproject.toml": /^\[(?:project|tool\.poetry)\][^]*?^name\s*=\s*["']([^"']+)/m,
  "setup.py": /\bname\s*=\s*["']([^"']+)/,
  "setup.cfg": /^name\s*=\s*(\S+)/m,
  "go.mod": /^module\s+"?([^\s"]+)/m,
  "pom.xml": /^(?:[^]*?<\/parent>)?[^]*?<artifactId>([^<]+)/,
};
/** Config in which any mention of a package's name is a dependency on it. */
const LISTS_PACKAGES =
  /\.(?:toml|cfg|mod|gradle|kts|[cf]sproj)$|(?:pom\.xml|requirements.*|Gemfile)$/;

/** A project's packages, and which of them use which. */
export class Workspace {
  readonly #files: Map<string, string[]>;
  readonly #users = new Map<string, string[]>();

  constructor(readonly texts: ProjectTexts, readonly folders: string[]) {
    this.#files = Map.groupBy(texts.paths, (path) => this.ownerOf(path));
  }

  /** The folder of the innermost package that holds a file. */
  ownerOf(path: string): string {
    const folder = posix.dirname(path);
    return folder === "." || this.folders.includes(folder) ? folder : this.ownerOf(folder);
  }

  /** A package's own files, without those of the packages below it. */
  filesOf(folder: string): string[] {
    return this.#files.get(folder) ?? [];
  }

  /** The files of other packages that name a package, or a path into it. */
  usersOf(folder: string): string[] {
    return this.#users.getOrInsertComputed(folder, () => {
      const { inCode, inManifest, words } = this.#mentionsOf(folder);
      return this.texts.paths.filter((path) =>
        this.ownerOf(path) !== folder && !isProse(path) &&
        (LISTS_PACKAGES.test(path)
          ? inManifest.test(this.texts.of(path))
          : words.some((word) => this.texts.of(path).includes(word)) &&
            inCode.test(this.texts.of(path)))
      );
    });
  }

  /** The packages that a change to a file can reach, each with the number of steps to it. */
  reachOf(path: string): Map<string, number> {
    const owner = this.ownerOf(path);
    // What lies above a package may be its config, its lock file or code that it shares.
    const below = this.folders.filter((folder) => isInside(owner, folder) && folder !== owner);
    const isShared = !isSample(path) && !(servesTests(path) && /\.(?:test|spec)\./.test(path));
    const reached = new Map([[owner, 0], ...below.map((folder) => [folder, 1] as const)]);
    if (!isShared) { for (const folder of below) reached.delete(folder); }
    const passesOn = new Set(reached.keys());
    for (const folder of passesOn) {
      // The root's files that name a member are mostly the workspace's own lists.
      for (const user of folder === "." ? [] : this.usersOf(folder)) {
        if (servesTests(path) && !this.#namesTestsOf(folder, user)) continue;
        const home = this.ownerOf(user);
        if (!reached.has(home)) reached.set(home, reached.get(folder)! + 1);
        if (!servesTests(user) && !isSample(user) && (home !== "." || familyOf(user))) {
          passesOn.add(home);
        }
      }
    }
    return reached;
  }

  #namesTestsOf(folder: string, user: string): boolean {
    const name = RegExp.escape(posix.basename(folder));
    return new RegExp(`${name}[/.](?:\\w+[/.])*_*(?:test|spec|fixture)|test-jar|testFixtures`)
      .test(this.texts.of(user));
  }

  /** Code that matches has one of `words`, which is far quicker to rule out. */
  #mentionsOf(folder: string): { inCode: RegExp; inManifest: RegExp; words: string[] } {
    const read = (name: string) => this.texts.of(`${folder}/${name}`);
    const declared = [
      ...["package.json", "deno.json", "composer.json"].map((name) =>
        parseManifest(read(name)).name
      ),
      ...Object.entries(NAME_IN).map(([name, pattern]) => pattern.exec(read(name))?.[1]),
    ].filter((name) => typeof name === "string");
    const base = RegExp.escape(posix.basename(folder));
    const names = declared.map((name) => RegExp.escape(name));
    const modules = this.filesOf(folder).flatMap((path) =>
      /^(?:src\/)?(\w+)\/__init__\.py$/.exec(path.slice(folder.length + 1))?.[1] ?? []
    ).filter((name) => !/^tests?$/.test(name));
    const inCode = [
      `(?:\\.\\./|["'\`]\\./)(?:[\\w.@-]+/)*${base}(?![\\w.-])`,
      `(?<![\\w./-])${RegExp.escape(folder)}/`,
      // A path that is joined from its parts.
      `["']\\.\\.["'],\\s*["']${base}["']|\\bparents?(?:\\[\\d\\])?\\s*/\\s*["']${base}["'/]`,
      // A bare string is as often a label, so only an import or a manifest's key counts.
      ...names.map((name) =>
        `(?:\\b(?:from|import|require|resolve|mock)\\W{0,3}["']|^\\s*(?:[\\w.]+ )?["'])${name}["'/]`
      ),
      ...modules.map((name) => `^\\s*(?:from|import)\\s+${name}\\b`),
    ];
    const loosely = (name: string) =>
      name.split(/[-_]/).map((part) => RegExp.escape(part)).join("[-_]");
    const inManifest = [...declared.map(loosely), base]
      .map((name) => `(?<![\\w-])${name}(?![\\w-])`);
    return {
      words: [posix.basename(folder), ...declared, ...modules],
      inCode: new RegExp(inCode.join("|"), "m"),
      inManifest: new RegExp([...inCode, ...inManifest].join("|"), "im"),
    };
  }
}

/** Whether a path is a folder or lies in it. */
export function isInside(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}
