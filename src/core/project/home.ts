import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The home folder that the system gives this user. */
export function systemHome(): string {
  return Deno.env.get(Deno.build.os === "windows" ? "USERPROFILE" : "HOME") || homedir();
}

/** The user's home folder. `GRAPHYLOOP_HOME` stands in for it. */
export function userHome(): string {
  return resolve(Deno.env.get("GRAPHYLOOP_HOME") || systemHome());
}

/** The folder of the installed executable, the user's config, the vault and backups. */
export function userFolder(home: string = userHome()): string {
  return join(home, ".graphyloop");
}
