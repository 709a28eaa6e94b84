import { redactorFor } from "../../secrets/mod.ts";
import { type Config, loadConfig } from "../config.ts";
import { sandboxOf } from "../sandbox/pool.ts";
import type { Location } from "./location.ts";
import type { Project } from "./project.ts";

/** Opens a project for one call. Nothing is read or started until it is used. */
export function openProject(location: Location, progress?: (message: string) => void): Project {
  let config: Config | undefined;
  let redactor: ((text: string) => string) | undefined;
  const redact = (text: string) => (redactor ??= redactorFor(location))(text);
  return {
    ...location,
    redact,
    get engine() {
      return sandboxOf(location).engine({ redact, progress });
    },
    get config() {
      return config ??= loadConfig(location.root);
    },
  };
}
