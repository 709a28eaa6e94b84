import { embedderOf } from "../../embeddings/mod.ts";
import { type Config, loadConfig } from "../config.ts";
import type { Embedder } from "../engine/context.ts";
import { openBareProject, type OpenOptions } from "./bare_project.ts";
import type { Location } from "./location.ts";
import type { BareProject, Project } from "./project.ts";

/** Opens a project for one call, with its config. */
export function openProject(location: Location, options?: OpenOptions): Project {
  let config: Config | undefined;
  let found: { embedder?: Embedder } | undefined;
  const findEmbedder = () => (found ??= { embedder: embedderOf(project) }).embedder;
  const project: BareProject = openBareProject(location, { ...options, findEmbedder });
  return Object.defineProperty(project, "config", {
    enumerable: true,
    get: () => config ??= loadConfig(location.root),
  }) as Project;
}
