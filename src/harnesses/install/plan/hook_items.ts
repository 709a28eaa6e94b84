import { quoted } from "../../../lib/text/shell.ts";
import type { Machine } from "../../profile/paths.ts";
import type { Hooks } from "../../profile/harness.ts";

/** How long a harness lets a hook run. */
const HOOK_SECONDS = 10;

/** A path as the first word of a command, for the shell that hooks get on that system. */
export function quoteProgram(path: string, os: Machine["os"]): string {
  if (os !== "windows") {
    return /^[\w/.-]+$/.test(path) ? path : quoted(path);
  }
  // Unquoted and with forward slashes, a path suits bash and PowerShell alike.
  if (/^[\w:\\/.-]+$/.test(path)) return path.replaceAll("\\", "/");
  // PowerShell also ends a string at a typographic quote.
  return `& '${path.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/** The hooks of a harness. */
export function hookItems(id: string, hooks: Hooks, bin: string, os: Machine["os"]) {
  return Object.entries(hooks.events).flatMap(([event, { name, ifFailed, matcher }]) => {
    const args = ["hook", id, event];
    const direct = os === "windows" && hooks.directOnWindows;
    const start = direct
      ? { command: bin, args }
      : { command: [quoteProgram(bin, os), ...args].join(" ") };
    const handler = { ...start, timeout: HOOK_SECONDS * (hooks.timeoutInMs ? 1000 : 1) };
    const limit = matcher ? { matcher } : {};
    return [name, ...ifFailed ? [ifFailed] : []].map((name) => ({
      /** The harness's name for the event. */
      event: name,
      /** Text that tells this item from the user's own hooks. */
      identity: args.join(direct ? '","' : " "),
      value: hooks.flat
        ? { ...handler, ...limit }
        : { ...limit, hooks: [{ type: "command", ...handler }] },
    }));
  });
}
