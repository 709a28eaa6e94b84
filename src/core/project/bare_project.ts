import { redactorFor } from "../../secrets/mod.ts";
import { sandboxOf } from "../sandbox/pool.ts";
import type { EngineOptions } from "../sandbox/sandbox.ts";
import type { Location } from "./location.ts";
import type { BareProject } from "./project.ts";

/** How a project is opened. */
export interface OpenOptions extends Omit<EngineOptions, "redact"> {
  /** The caller hands the engine only ids and paths, never text, so no secrets are read for that. */
  idsOnly?: boolean;
}

/** A call redacts thousands of strings in a row, but a crew's lasts for hours. */
const REDACTOR_KEPT_MS = 50;

/** Opens a project for one call. Nothing is read or started until it is used. */
export function openBareProject(location: Location, options?: OpenOptions): BareProject {
  let redactor: (text: string) => string;
  let expiry = -Infinity;
  const redact = (text: string) => {
    if (performance.now() > expiry) {
      redactor = redactorFor(location);
      expiry = performance.now() + REDACTOR_KEPT_MS;
    }
    return redactor(text);
  };
  return {
    ...location,
    redact,
    get engine() {
      return sandboxOf(location).engine({ ...options, redact: options?.idsOnly ? String : redact });
    },
  };
}
