import { realPathWithin } from "../../../lib/files.ts";

/** A project file's bytes, or `undefined` if it is gone, closed to us or outside the project. */
export function readBytes(
  root: string,
  path: string,
  most?: number,
): Uint8Array<ArrayBuffer> | undefined {
  try {
    const real = realPathWithin(root, path);
    if (real === undefined) return undefined;
    if (most === undefined) return Deno.readFileSync(real);
    using file = Deno.openSync(real);
    const start = new Uint8Array(most);
    return start.subarray(0, file.readSync(start) ?? 0);
  } catch {
    // One such file must not stop the others, and it is reported as unreadable.
    return undefined;
  }
}
