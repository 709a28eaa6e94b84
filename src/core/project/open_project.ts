import { type Config, loadConfig } from "../config.ts";
import { openBareProject, type OpenOptions } from "./bare_project.ts";
import type { Location } from "./location.ts";
import type { Project } from "./project.ts";

/** Opens a project for one call, with its config. */
export function openProject(location: Location, options?: OpenOptions): Project {
  let config: Config | undefined;
  return Object.defineProperty(openBareProject(location, options), "config", {
    enumerable: true,
    get: () => config ??= loadConfig(location.root),
  }) as Project;
}
