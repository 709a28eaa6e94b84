import type { Location } from "../core/project/location.ts";
import type { Project } from "../core/project/project.ts";
import { sandboxOf } from "../core/sandbox/pool.ts";
import { redactorFor } from "../secrets/mod.ts";

/** Writes take milliseconds. A lock held for longer is not worth a user's wait. */
const LOCK_TIMEOUT_MS = 250;

/** A project without its config, which would cost more to load than a hook may take. */
export interface HookProject extends Project {
  /** Call it before `redact`. Most hooks say nothing, and so never need the secrets. */
  loadSecrets(): void;
}

/** Opens a project for a hook, which hands the engine only ids and paths, never anyone's text. */
export function openForHook(location: Location): HookProject {
  Deno.env.set("GRAPHYLOOP_LOCK_TIMEOUT_MS", String(LOCK_TIMEOUT_MS));
  let redact: Project["redact"] | undefined;
  return {
    ...location,
    engine: sandboxOf(location).engine({ redact: (text) => text }),
    redact: (text) => redact!(text),
    loadSecrets() {
      redact ??= redactorFor(location);
    },
    get config(): never {
      throw new Error("Cannot read a project's config from a hook");
    },
  };
}
