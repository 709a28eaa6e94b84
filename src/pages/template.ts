import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";

/** A file of a page, by its path below `templates/`. */
export function template(path: string): string {
  return Deno.readTextFileSync(join(ASSET_ROOT, "templates", path));
}
