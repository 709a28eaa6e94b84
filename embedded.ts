// This file sits beside the embedded folders, in the checkout and in the bundle alike, so
// `import.meta` finds them in both.

/** The product's version. A release tag must match it. */
export const VERSION = "1.0.0";

/** The folder that holds `agents/`, `workflow/`, `templates/`, `grammars/` and `inference/`. */
export const ASSET_ROOT: string = import.meta.dirname!;

/** What the bundle calls an entry module. */
export function bundledName(entry: string): string {
  return entry.replaceAll("/", "_");
}

/** Locates an entry module, given its path in the checkout without the extension. */
export function entryUrl(entry: string): URL {
  const file = import.meta.url.endsWith(".ts") ? `${entry}.ts` : `${bundledName(entry)}.js`;
  return new URL(file, import.meta.url);
}

/** The file that the user started: the compiled program or the self-extracting one. */
export function executablePath(): string {
  // The launcher's variable reaches grandchildren too, so a compiled program must not trust it.
  if (Deno.build.standalone) return Deno.execPath();
  return Deno.env.get("GRAPHYLOOP_EXECUTABLE") ?? Deno.execPath();
}
