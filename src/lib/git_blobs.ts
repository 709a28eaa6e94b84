import { git, gitBytes } from "./git.ts";

/** Larger blobs are passed over. Hosts of git refuse files of about this size. */
export const MAX_BLOB_BYTES = 100 << 20;
const BATCH_BYTES = 16 << 20;

/** The bytes of blobs, each with its position in `ids`. What is not a blob here is passed over. */
export async function* readBlobs(
  cwd: string,
  ids: string[],
  env?: Record<string, string>,
): AsyncGenerator<[number, Uint8Array]> {
  if (ids.length === 0) return;
  const headers = await git(cwd, ["cat-file", "--batch-check"], {
    input: `${ids.join("\n")}\n`,
    env,
  });
  const blobs = headers.split("\n").map((header, at) => ({
    at,
    header,
    size: Number(header.split(" blob ")[1]),
  }))
    .filter(({ size }) => size <= MAX_BLOB_BYTES);
  let total = 0;
  for (
    const batch of Map.groupBy(blobs, ({ size }) => Math.floor((total += size) / BATCH_BYTES))
      .values()
  ) {
    const input = batch.map(({ at }) => `${ids[at]}\n`).join("");
    const bytes = await gitBytes(cwd, ["cat-file", "--batch"], { input, env });
    let end = -1;
    for (const { at, header, size } of batch) {
      // A line end follows each header and each blob.
      const start = end + 1 + header.length + 1;
      end = start + size;
      yield [at, bytes.subarray(start, end)];
    }
  }
}
