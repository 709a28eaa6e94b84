import type { Operation } from "../../core/operation.ts";
import { adminOperations } from "./admin.ts";
import { bundleOperations } from "./bundles.ts";
import { memberOperations } from "./member.ts";
import { serverOperations } from "./server.ts";

/** The `team` commands. */
export const operations: Operation[] = [
  ...memberOperations,
  ...bundleOperations,
  ...serverOperations,
  ...adminOperations,
];
