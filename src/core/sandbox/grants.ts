import { ASSET_ROOT } from "../../../embedded.ts";
import type { Location } from "../project/location.ts";

/** What the engine may do. Deno enforces it, and a worker cannot widen it. */
export function engineGrants(location: Location, copyDir?: string): Deno.PermissionOptionsObject {
  const { root } = location;
  const stateDir = copyDir ?? location.stateDir;
  return { ...readOnlyGrants([root, stateDir, ASSET_ROOT]), write: [stateDir] };
}

/** The right to read some folders, and no other. */
export function readOnlyGrants(folders: string[]): Deno.PermissionOptionsObject {
  return {
    read: folders,
    write: false,
    env: false,
    net: false,
    run: false,
    sys: false,
    ffi: false,
    import: false,
  };
}
