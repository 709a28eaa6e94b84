import type { ENGINE_MODULES } from "./engine/modules.ts";
import type { Operation } from "./operation.ts";

/** The help's sections, in order. */
export const HEADINGS = [
  "Set up",
  "Code",
  "Runs",
  "Memory",
  "Secrets and deploys",
  "Teams",
] as const;

/** Some operations of a feature, described without loading them. */
export interface OperationGroup {
  /** The first words of its commands, so that a command loads only its own code. */
  words?: string[];
  hasTools?: boolean;
  /** The engine module that its commands call, if that is worth loading beside them. */
  engine?: keyof typeof ENGINE_MODULES;
  load(): Promise<{ operations: Operation[] }>;
}

/** What a feature's `feature.ts` tells the catalogue. */
export interface Feature {
  /** Where its commands are listed in the help. */
  heading: (typeof HEADINGS)[number];
  groups: OperationGroup[];
}
