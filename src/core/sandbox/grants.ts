import { ASSET_ROOT } from "../../../embedded.ts";
import type { Location } from "../project/location.ts";

/** What the engine may do. Deno enforces it, and a worker cannot widen it. */
export function engineGrants({ root, stateDir }: Location): Deno.PermissionOptionsObject {
  return {
    read: [root, stateDir, ASSET_ROOT],
    write: [stateDir],
    env: false,
    net: false,
    run: false,
    sys: false,
    ffi: false,
    import: false,
  };
}
