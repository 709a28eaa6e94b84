// A server is asked again and again about the same files. It keeps git's list while no folder has
// changed, and in a large repository has git look for edits, which it does several times as fast.
// Deno's file watcher would be faster still, but drops events without a word.

import { dirname, join, resolve } from "node:path";
import { systemHome } from "../../core/project/home.ts";
import { withoutFilters } from "../../core/project/listing.ts";
import type { Location } from "../../core/project/location.ts";
import { entriesIfPresent, ifReadable, isWithin, statIfPresent } from "../../lib/files.ts";
import { git, NO_FETCHING, tryGit } from "../../lib/git.ts";
import { type DependOn, KeptResult } from "../../lib/kept_result.ts";
import { nulEnded, nulSeparated } from "../../lib/text/nul_separated.ts";
import { redactorFor } from "../../secrets/mod.ts";
import type { IndexRequest } from "../engine/index/index_request.ts";
import { isNeverListed } from "../engine/index/skips.ts";
import { clonesIn, ignoredFolders, trackedInSubmodules, withClones } from "./clones.ts";

type Repository = Location & Required<Pick<Location, "git">>;

/** With fewer files, looking at each takes less time than starting git. */
const FILES_WORTH_GIT = 3000;
const LIST = ["ls-files", "-z", "--exclude-standard", "--others"];
/** In `ls-files -v`, the tag of a file that git tracks and has not been told to overlook. */
const WATCHED = "H";

/** What a long-lived process knows of one worktree's files. */
export class Survey {
  readonly #listed = new KeptResult<Awaited<ReturnType<typeof list>>>();
  readonly #gitIndex = new KeptResult<object>();
  #epoch?: { id: string; gitIndex: object; redactor: unknown; edited: Set<string> };

  constructor(private readonly place: Repository, private readonly large = FILES_WORTH_GIT) {}

  /** The files as of now, and which of them may have changed since the epoch began. */
  async files(): Promise<Pick<IndexRequest, "listing" | "ignoredClones" | "epoch" | "suspects">> {
    const { place } = this;
    const listed = await this.#listed.get((dependOn) => list(place, dependOn));
    const edited = listed.count >= this.large ? await editedIn(place.root) : undefined;
    // After git has compared, or an edit that was staged meanwhile would go unnoticed.
    const gitIndex = await this.#gitIndex.get((dependOn) => {
      dependOn(join(place.git.dir, "index"));
      return {};
    });
    const redactor = redactorFor(place);
    if (this.#epoch?.gitIndex !== gitIndex || this.#epoch.redactor !== redactor) {
      this.#epoch = { id: crypto.randomUUID(), gitIndex, redactor, edited: new Set() };
    }
    const epoch = this.#epoch;
    // A file that is as git knows it again may not be as the code index does.
    for (const path of edited ?? []) epoch.edited.add(path);
    const suspects = edited && new TextEncoder().encode(
      nulEnded([...listed.overlooked, ...epoch.edited]),
    );
    const files = await listed.clones.get((dependOn) =>
      withClones(listed.paths, clonesIn(place.root, listed.ignored, dependOn))
    );
    return { ...files, epoch: epoch.id, suspects };
  }
}

async function list(place: Repository, dependOn: DependOn) {
  const { root } = place;
  const [tagged, untracked, ignored, nested, rules] = await Promise.all([
    git(root, [...LIST, "--cached", "-v"]).then(nulSeparated),
    git(root, [...LIST, "--directory"]).then(nulSeparated),
    ignoredFolders(root),
    trackedInSubmodules(root, place.git.top),
    ruleFiles(place),
  ]);
  const paths = tagged.map((line) => line.slice("H ".length));
  for (const path of rules) dependOn(path);
  for (const folder of foldersOf(root, paths, untracked)) {
    dependOn(join(root, folder));
    const own = join(root, folder, ".gitignore");
    if (ifReadable(() => statIfPresent(own))) dependOn(own);
  }
  return {
    paths: nulEnded([...paths, ...nested]),
    count: paths.length,
    /** The files of which git would report no edit. */
    overlooked: [...paths.filter((_, at) => tagged[at]![0] !== WATCHED), ...nested],
    ignored,
    clones: new KeptResult<ReturnType<typeof withClones>>(),
  };
}

/** The folders in which a new file would be listed: also those that are empty as yet. */
function foldersOf(root: string, paths: string[], untracked: string[]): Set<string> {
  const folders = new Set([""]);
  for (const path of paths) {
    let end = path.lastIndexOf("/");
    for (; end > 0 && !folders.has(path.slice(0, end)); end = path.lastIndexOf("/", end - 1)) {
      folders.add(path.slice(0, end));
    }
  }
  const queue = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  for (const folder of queue) {
    if (isNeverListed(folder)) continue;
    folders.add(folder);
    const entries = ifReadable(() => entriesIfPresent(join(root, folder))) ?? [];
    // Git lists nothing inside another repository.
    if (entries.some(({ name }) => name === ".git")) continue;
    for (const { name, isDirectory } of entries) if (isDirectory) queue.push(`${folder}/${name}`);
  }
  return folders;
}

/** The files outside the project's folders that decide what git lists. */
async function ruleFiles({ root, git: { top, dir, commonDir } }: Repository): Promise<string[]> {
  const { stdout } = await tryGit(root, ["config", "--path", "core.excludesFile"]);
  const home = systemHome();
  const personal = join(Deno.env.get("XDG_CONFIG_HOME") || join(home, ".config"), "git");
  const files = [
    ...[join(dir, "index"), join(commonDir, "config"), join(commonDir, "info", "exclude")],
    ...[join(home, ".gitconfig"), join(personal, "config")],
    resolve(top, stdout.trim() || join(personal, "ignore")),
  ];
  for (let folder = root; folder !== top && isWithin(top, folder);) {
    files.push(join(folder = dirname(folder), ".gitignore"));
  }
  return files;
}

/** The tracked files whose times, size or inode are not those that git noted. */
async function editedIn(root: string): Promise<string[]> {
  const strict = { "core.trustctime": "true", "core.checkStat": "default" };
  const config = { ...await withoutFilters(root), ...strict };
  const compare = ["diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all"];
  return nulSeparated(await git(root, compare, { config, env: NO_FETCHING }));
}
