import { join } from "node:path";
import { ifReadable } from "../../lib/files.ts";
import { git, NO_FETCHING, tryGit } from "../../lib/git.ts";
import { newSha256 } from "../../lib/hash.ts";

/** An entry of `ls-files --stage --debug`: what git noted of the file when it last filtered it. */
const INDEX_ENTRY =
  /(\d+) (\w+) 0\t([^\0]+)\0 +ctime: (\d+):\d+\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)/g;
const LFS_POINTER = /^version https:\/\/\S+\noid sha256:(\w{64})\n/;
const MAX_POINTER_BYTES = 1024;

/**
 * Those of these files that have a filter and are as git has them, found without running it: by
 * the times that git noted, or by the hash in a Git LFS pointer.
 */
export async function unchangedAmong(root: string, paths: string[]): Promise<Set<string>> {
  const input = paths.map((path) => `${path}\0`).join("");
  const attributes = await git(root, ["check-attr", "-z", "--stdin", "filter"], { input });
  const filtered = new Set(
    attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)
      .filter(([, , filter]) => !/^un(specified|set)$/.test(filter!)).map(([, path]) => path!),
  );
  const unchanged = new Set<string>();
  if (filtered.size === 0) return unchanged;
  const index = await git(root, ["ls-files", "-z", "--stage", "--debug"]);
  const doubtful: { path: string; blob: string }[] = [];
  for (const [, mode, blob, path, ...noted] of index.matchAll(INDEX_ENTRY)) {
    const info = filtered.has(path!) && ifReadable(() => Deno.lstatSync(join(root, path!)));
    if (!info || !info.isFile) continue;
    if (Deno.build.os !== "windows" && (mode === "100755") !== Boolean(info.mode! & 0o100)) {
      continue;
    }
    if (isAsNoted(info, noted.map(Number))) unchanged.add(path!);
    else doubtful.push({ path: path!, blob: blob! });
  }
  const hashes = await hashesInPointers(root, doubtful.map(({ blob }) => blob));
  for (const { path, blob } of doubtful) {
    if (hashes.has(blob) && hashes.get(blob) === await hashOfFile(join(root, path))) {
      unchanged.add(path);
    }
  }
  return unchanged;
}

/** Deno gives the change time in seconds, and the other in milliseconds. */
function isAsNoted({ ctime, mtime, size }: Deno.FileInfo, noted: number[]): boolean {
  const [changed, modified, nanoseconds, notedSize] = noted as [number, number, number, number];
  // Whole seconds prove nothing. Git forgets the size of a file that it noted just after a write.
  return nanoseconds !== 0 && Number(mtime) === modified * 1000 + Math.floor(nanoseconds / 1e6) &&
    Math.floor(Number(ctime) / 1000) === changed && [0, size].includes(notedSize);
}

/** For each of these blobs that is a pointer, the hash of the file that it stands for. */
async function hashesInPointers(root: string, blobs: string[]): Promise<Map<string, string>> {
  const ask = async (format: string, names: string[]) => {
    const options = { input: names.join("\n"), env: NO_FETCHING };
    return names.length > 0 ? (await tryGit(root, ["cat-file", format], options)).stdout : "";
  };
  const small = (await ask("--batch-check", blobs)).matchAll(/^(\w+) blob (\d+)$/gm)
    .filter(([, , size]) => Number(size) <= MAX_POINTER_BYTES).map(([, blob]) => blob!).toArray();
  const texts = (await ask("--batch=\x01%(objectname)", small)).split("\x01");
  return new Map(texts.flatMap((text) => {
    const end = text.indexOf("\n");
    const hash = LFS_POINTER.exec(text.slice(end + 1))?.[1];
    return hash ? [[text.slice(0, end), hash]] : [];
  }));
}

async function hashOfFile(path: string): Promise<string> {
  const hash = newSha256();
  for await (const chunk of ifReadable(() => Deno.openSync(path))?.readable ?? []) {
    hash.update(chunk);
  }
  return hash.digest("hex");
}
