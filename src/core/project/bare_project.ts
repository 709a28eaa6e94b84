import { redactorFor } from "../../secrets/mod.ts";
import { sandboxOf } from "../sandbox/pool.ts";
import type { EngineOptions } from "../sandbox/sandbox.ts";
import type { Location } from "./location.ts";
import type { BareProject } from "./project.ts";

/** How a project is opened. */
export type OpenOptions = Omit<EngineOptions, "redact">;

/** Opens a project for one call. Nothing is read or started until it is used. */
export function openBareProject(location: Location, options?: OpenOptions): BareProject {
  let redactor: ((text: string) => string) | undefined;
  const redact = (text: string) => (redactor ??= redactorFor(location))(text);
  return {
    ...location,
    redact,
    get engine() {
      return sandboxOf(location).engine({ ...options, redact });
    },
  };
}
