import type { Call } from "../core/operation.ts";
import { gitListing } from "../core/project/listing.ts";
import type { Project } from "../core/project/project.ts";
import { sandboxOf } from "../core/sandbox/pool.ts";
import type { IndexRequest } from "./engine/index/index_request.ts";
import { clonesIn, ignoredFolders } from "./listing/clones.ts";

/** What the engine needs to bring the index up to date within `index.timeLimitSeconds`. */
export async function indexRequest(project: Project): Promise<IndexRequest> {
  // The engine boots while git lists the files.
  sandboxOf(project).start();
  const { exclude, timeLimitSeconds } = project.config.index;
  const limits = { exclude, timeLimitMs: timeLimitSeconds * 1000 };
  if (!project.git) return limits;
  const [paths, folders] = await Promise.all([gitListing(project), ignoredFolders(project.root)]);
  const { followed, ignored } = clonesIn(project.root, folders);
  // As bytes, it crosses whole. The engine then leaves out the files whose names hold a secret.
  const listing = new TextEncoder().encode(paths + followed.map((path) => `${path}/\0`).join(""));
  return { listing, ignoredClones: ignored, ...limits };
}

/** The request for one call. A command has no client that would give up, so it has no limit. */
export async function requestFor({ project, surface }: Call): Promise<IndexRequest> {
  const request = await indexRequest(project);
  return surface === "cli" ? { ...request, timeLimitMs: undefined } : request;
}
