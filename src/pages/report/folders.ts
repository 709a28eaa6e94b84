import { join } from "node:path";
import type { Location } from "../../core/project/location.ts";

/** Below the reports, one small script for each page that is kept current. */
export const LIVE_FOLDER = "live";

/** Where a project's reports are. */
export function reportsFolder({ stateDir }: Location): string {
  return join(stateDir, "reports");
}
