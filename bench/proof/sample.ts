import { join } from "node:path";
import { chooseCommits, type Commit } from "./commits.ts";
import { Copy } from "./copy.ts";
import { Journal } from "./journal.ts";
import { LATER_KINDS } from "./later_kinds.ts";
import { LANGUAGES, type Project } from "./projects.ts";
import { makeShortcuts, type Shortcut } from "./shortcuts.ts";

/** The cases of one project, as far as they have been prepared. GraphyLoop has no part in them. */
export class Sample {
  readonly #folder: string;
  readonly #commits: Journal<Commit>;
  readonly #shortcuts: Record<"shortcuts" | "later", Journal<Shortcut>>;

  constructor(readonly project: Project, folder: string) {
    const path = (name: string) => join(folder, `${project.name}.${name}.jsonl`);
    this.#folder = folder;
    this.#commits = new Journal(path("commits"));
    this.#shortcuts = {
      shortcuts: new Journal(path("shortcuts")),
      later: new Journal(path("later")),
    };
  }

  /** The honest commits, newest first. */
  get commits(): Commit[] {
    return this.#commits.values().filter(({ green }) => green);
  }

  /** How many commits were left out because their own tree is red. */
  get excluded(): number {
    return this.#commits.values().length - this.commits.length;
  }

  commit(hash: string): Commit {
    return this.#commits.get(hash)!;
  }

  /** A set's shortcuts, spare ones last. */
  shortcuts(set: "shortcuts" | "later"): Shortcut[] {
    return this.#shortcuts[set].values().filter(({ usable }) => usable);
  }

  /** How many of a set's shortcuts count. */
  quota(set: "shortcuts" | "later"): number {
    return set === "later" ? this.project.laterShortcuts : this.project.shortcuts;
  }

  /** Does whatever is not prepared yet. */
  async prepare(): Promise<void> {
    const copy = await Copy.open(this.project, join(this.#folder, "copies"));
    await chooseCommits(copy, this.#commits);
    const { language } = this.project;
    const kinds = { shortcuts: LANGUAGES[language].kinds, later: LATER_KINDS[language] ?? {} };
    for (const set of ["shortcuts", "later"] as const) {
      const plan = { commits: this.commits, kinds: kinds[set], count: this.quota(set) };
      await makeShortcuts(copy, this.#shortcuts[set], plan);
    }
  }
}
