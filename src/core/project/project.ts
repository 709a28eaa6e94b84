import type { Config } from "../config.ts";
import type { Location } from "./location.ts";
import type { Engine } from "../sandbox/sandbox.ts";

/** An open project without its config, whose schema takes longer to load than a hook may. */
export interface BareProject extends Location {
  /** Strings sent to it are redacted on the way, unless it was opened with `idsOnly`. */
  readonly engine: Engine;
  /** Removes the project's secrets from text that is bound for a file, a log or the network. */
  redact(text: string): string;
}

/** An open project, as code on the host sees it during one call. */
export interface Project extends BareProject {
  /** Read on first use, and afresh for each call. */
  readonly config: Config;
}
