import { join } from "node:path";
import { userFolder } from "../../core/project/home.ts";

/** The folder of the user's team tokens and signing key. No engine is granted it. */
export function teamFolder(): string {
  return join(userFolder(), "team");
}

/** The file of the servers that the user added. */
export function serversFile(): string {
  return join(teamFolder(), "servers.json");
}
