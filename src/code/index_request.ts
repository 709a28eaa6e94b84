import type { Call } from "../core/operation.ts";
import { gitListing } from "../core/project/listing.ts";
import type { Project } from "../core/project/project.ts";
import { sandboxOf } from "../core/sandbox/pool.ts";
import type { Sandbox } from "../core/sandbox/sandbox.ts";
import { nulEnded } from "../lib/text/nul_separated.ts";
import type { IndexRequest } from "./engine/index/index_request.ts";
import { clonesIn, ignoredFolders, trackedInSubmodules, withClones } from "./listing/clones.ts";
import type { Survey } from "./listing/survey.ts";

const surveys = new WeakMap<Sandbox, Survey>();

/** What the engine needs to bring the index up to date within `index.timeLimitSeconds`. */
export async function indexRequest(project: Project): Promise<IndexRequest> {
  const sandbox = sandboxOf(project);
  // The engine boots while git lists the files.
  sandbox.start();
  const { exclude, timeLimitSeconds } = project.config.index;
  const files = project.git &&
    await (surveys.get(sandbox)?.files() ?? listOnce(project.root, project.git.top));
  return { ...files, exclude, timeLimitMs: timeLimitSeconds * 1000 };
}

/** The request for one call. A command has no client that would give up, so it has no limit. */
export async function requestFor({ project, surface }: Call): Promise<IndexRequest> {
  if (surface === "cli") return { ...await indexRequest(project), timeLimitMs: undefined };
  const { root, stateDir, git } = project;
  if (git) {
    const { Survey } = await import("./listing/survey.ts");
    surveys.getOrInsertComputed(sandboxOf(project), () => new Survey({ root, stateDir, git }));
  }
  return await indexRequest(project);
}

async function listOnce(root: string, top: string) {
  const [paths, nested, folders] = await Promise.all([
    gitListing({ root }),
    trackedInSubmodules(root, top),
    ignoredFolders(root),
  ]);
  return withClones(paths + nulEnded(nested), clonesIn(root, folders));
}
