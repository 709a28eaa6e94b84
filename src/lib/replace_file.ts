import { dirname } from "node:path";
import { messageOf, Refusal } from "../core/errors.ts";
import { ifPresent, readTextIfPresent, statIfPresent } from "./files.ts";

/**
 * Replaces a file whole or not at all, so that neither a full disk nor a reader finds half of it.
 * A link keeps pointing at it. Without `mode`, it keeps the one it has.
 */
export function replaceFile(path: string, text: string, mode?: number): void {
  const present = statIfPresent(path);
  // A pipe or a device cannot be renamed over.
  if (present && !present.isFile) return Deno.writeTextFileSync(path, text);
  const target = present ? Deno.realPathSync(path) : path;
  const draft = `${target}.${Deno.pid}.draft`;
  try {
    Deno.writeTextFileSync(draft, text, { mode: mode ?? present?.mode ?? undefined });
    {
      using file = Deno.openSync(draft, { write: true });
      file.syncSync();
    }
    Deno.renameSync(draft, target);
  } catch (error) {
    ifPresent(() => Deno.removeSync(draft));
    const reason = messageOf(error).replace(/ \(os error.*/, "");
    throw new Refusal("unavailable", `Cannot write "${path}": ${reason}`);
  }
}

/** Writes a page where the user asked, over nothing but an earlier one with this signature. */
export function writePage(path: string, page: string, signature: string): void {
  const present = statIfPresent(path);
  const taken = present?.isDirectory ||
    (present?.isFile && present.size > 0 && !readTextIfPresent(path)?.includes(signature));
  if (taken) {
    throw new Refusal(
      "conflict",
      `Cannot write "${path}": something else is there. Choose another --output`,
    );
  }
  Deno.mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, page);
}
