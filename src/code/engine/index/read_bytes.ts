import { realPathWithin } from "../../../lib/files.ts";

/** A project file's bytes, or `undefined` if it is gone, closed to us or outside the project. */
export function readBytes(root: string, path: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    const real = realPathWithin(root, path);
    return real === undefined ? undefined : Deno.readFileSync(real);
  } catch {
    // One such file must not stop the others, and it is reported as unreadable.
    return undefined;
  }
}
