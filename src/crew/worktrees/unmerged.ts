import { crewGit } from "./git.ts";
import { type CrewPaths, safeName } from "../paths.ts";

/** The branches that hold a run's unmerged work, one for each attempt that has not landed. */
export class Unmerged {
  private constructor(private readonly crewPaths: CrewPaths, private readonly names: Set<string>) {}

  /** Reads them from the repository. */
  static async of(crewPaths: CrewPaths): Promise<Unmerged> {
    const listing = await crewGit(crewPaths.top, [
      ...["for-each-ref", "--sort=version:refname", "--format=%(refname:lstrip=2)"],
      `refs/heads/${crewPaths.unmerged}`,
    ]);
    return new Unmerged(crewPaths, new Set(listing.split("\n").filter(Boolean)));
  }

  /** All of them, or a task's, oldest first. */
  branches(task?: string): string[] {
    return [...this.names].filter((name) => task === undefined || name.startsWith(this.#of(task)));
  }

  /** Gives a commit a branch, so that nothing can collect it, and returns the name. */
  async keep(task: string, commit: string): Promise<string> {
    const last = this.branches(task).at(-1)?.slice(this.#of(task).length);
    const name = this.#of(task) + ((Number(last) || 0) + 1);
    await crewGit(this.crewPaths.top, ["update-ref", `refs/heads/${name}`, commit, ""]);
    this.names.add(name);
    return name;
  }

  /** Deletes the branch of a commit that has landed. */
  async release(name: string, commit: string): Promise<void> {
    await crewGit(this.crewPaths.top, ["update-ref", "-d", `refs/heads/${name}`, commit]);
    this.names.delete(name);
  }

  #of(task: string): string {
    return `${this.crewPaths.unmerged}${safeName(task)}/`;
  }
}
