import { join } from "node:path";
import { ifPresent } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";
import { decodeLossily } from "../../lib/text/decode.ts";

/** What a file holds at one time. A link holds its target. */
export interface FileVersion {
  bytes: Uint8Array;
  executable: boolean;
  isLink?: boolean;
}

/** Files to put in place of the project's own. `undefined` takes one away. */
export type Overlay = Map<string, FileVersion | undefined>;

/** A file or link as it is now. Anything else counts as absent. */
export function readVersion(root: string, path: string): FileVersion | undefined {
  const absolute = join(root, path);
  return ifPresent(() => {
    const { isFile, isSymlink, mode } = Deno.lstatSync(absolute);
    if (isSymlink) return { ...withText(undefined, Deno.readLinkSync(absolute)), isLink: true };
    if (!isFile) return undefined;
    return { bytes: Deno.readFileSync(absolute), executable: ((mode ?? 0) & 0o100) > 0 };
  });
}

/** A version as text, with `\n` for each line end. An absent one is "". */
export function textOfVersion(version: FileVersion | undefined): string {
  return decodeLossily(version?.bytes ?? new Uint8Array()).replaceAll("\r\n", "\n");
}

/** A version with other text. */
export function withText(version: FileVersion | undefined, text: string): FileVersion {
  return { bytes: new TextEncoder().encode(text), executable: version?.executable ?? false };
}

/** A version's entry in a tree, as a snapshot would make it. */
export function hashOfVersion(version: FileVersion | undefined): string | undefined {
  if (version?.isLink) return sha256(`link to ${textOfVersion(version)}`);
  return version && sha256(version.bytes) + (version.executable ? "x" : "");
}
