import { dirname, join } from "node:path";
import { ifReadable } from "../lib/files.ts";
import { DAY_MS } from "../lib/time.ts";

const PREFIX = "graphyloop-check-";

/** Makes a temporary folder for one run of a check, and removes those that killed runs left. */
export function makeScratchFolder(): string {
  const scratch = Deno.makeTempDirSync({ prefix: PREFIX });
  const parent = dirname(scratch);
  for (const { name, isDirectory } of ifReadable(() => [...Deno.readDirSync(parent)]) ?? []) {
    if (!isDirectory || !name.startsWith(PREFIX)) continue;
    ifReadable(() => {
      const { uid, mtime } = Deno.lstatSync(join(parent, name));
      const isLeft = uid === Deno.uid() && Date.now() - Number(mtime) > DAY_MS;
      if (isLeft) Deno.removeSync(join(parent, name), { recursive: true });
    });
  }
  return scratch;
}
