import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ASSET_ROOT } from "../../embedded.ts";
import { statIfPresent } from "../../src/lib/files.ts";
import { git } from "../../src/lib/git.ts";

/** A commit message. The body has no trailers. */
export interface Commit {
  subject: string;
  body: string;
}

/** Debian packages whose changelog is their project's whole `git log`. */
export const CHANGELOG_PACKAGES = [
  "libharfbuzz0b",
  "libpixman-1-0",
  "libfontconfig1",
  "libx11-xcb1",
  "libp11-kit0",
  "openssh-client",
  "libcairo2",
  "liblzma5",
];

const TRAILER = /^(?:[A-Z][\w-]*-(?:by|to|id|of)|Cc|Link):|^\(cherry picked/i;

/** The commits in a Debian package's changelog. The package is downloaded once. */
export async function packageCommits(name: string): Promise<Commit[]> {
  const folder = join(ASSET_ROOT, ".cache", "changelogs", name);
  const changelog = join(folder, "usr/share/doc", name, "changelog.gz");
  if (!statIfPresent(changelog)) {
    await Deno.mkdir(folder, { recursive: true });
    const script = `apt-get download "$0" && dpkg-deb -x "$0"_*.deb .`;
    const fetch = new Deno.Command("sh", { args: ["-c", script, name], cwd: folder });
    if (!(await fetch.output()).success) {
      throw new Error(`Cannot download "${name}": run "apt-get update", or pass --repo PATH`);
    }
  }
  return parseLog(gunzipSync(await Deno.readFile(changelog)).toString());
}

/** The commits of a repository. */
export async function repositoryCommits(path: string): Promise<Commit[]> {
  return parseLog(await git(path, ["log", "--no-merges", "--no-color", "--format=medium"]));
}

/** Numbers from 0 up to 1, the same on every run. */
export function seededRandom(seed = 1): () => number {
  return () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
}

/** Up to `size` of the items, chosen by `random`. */
export function sample<T>(items: T[], size: number, random: () => number): T[] {
  return items.map((item) => ({ item, key: random() })).sort((a, b) => a.key - b.key)
    .slice(0, size).map(({ item }) => item);
}

function parseLog(log: string): Commit[] {
  return log.split(/^commit [0-9a-f]{40}.*$/m).flatMap((entry) => {
    const message = entry.split("\n").filter((line) => /^( {4}|\s*$)/.test(line))
      .map((line) => line.trim()).filter((line) => !TRAILER.test(line)).join("\n").trim();
    const [subject = "", ...body] = message.split(/\n{2,}/);
    if (subject === "" || subject.startsWith("Merge ")) return [];
    return { subject: subject.replaceAll("\n", " "), body: body.join("\n\n") };
  });
}
