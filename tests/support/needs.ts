import { delimiter, join } from "node:path";
import { existsSync } from "node:fs";

/**
 * Stands in for `Deno.test` where a test needs more than Node, git and the system's own commands.
 * Only `deno task test:tools` runs it, and there it fails if what it needs is missing.
 */
export function needs(what: string) {
  return (name: string, ...optionsAndBody) => {
    if (Deno.env.get("GRAPHYLOOP_TEST_TOOLS")) {
      Deno.test(`${name} [needs ${what}]`, ...optionsAndBody);
    }
  };
}

/** The browser for page tests: the one that `GRAPHYLOOP_TEST_CHROMIUM` names, or else one on PATH. */
export function chromiumPath(): string {
  const path = Deno.env.get("GRAPHYLOOP_TEST_CHROMIUM") ??
    Deno.env.get("PATH").split(delimiter)
      .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
      .find(existsSync);
  if (!path) {
    throw new Error("Cannot find Chromium: put it on PATH or set GRAPHYLOOP_TEST_CHROMIUM");
  }
  return path;
}
