import { locateProject } from "../project/location.ts";
import type { Preload } from "../engine/messages.ts";
import type { ENGINE_MODULES } from "../engine/modules.ts";
import { sandboxOf } from "./pool.ts";

/** Boots the usual project's engine on another core, while this thread loads the rest. */
export function warmUp(module: keyof typeof ENGINE_MODULES): void {
  try {
    sandboxOf(locateProject()).start().postMessage({ module } satisfies Preload);
  } catch {
    // The call that needs the project reports the same fault, to the right listener.
  }
}
