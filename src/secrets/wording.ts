import { bold, dim, green, yellow } from "../lib/terminal/colours.ts";
import type { SyncResult } from "./env/sync.ts";
import type { KeyStatus, ProviderStatus } from "./key_status.ts";
import { catalogueEntry } from "./providers.ts";

/** `secrets status`, for a person. */
export function describeStatus(providers: ProviderStatus[], notices: string[]): string {
  const width = Math.max(0, ...providers.flatMap(({ keys }) => keys.map(({ key }) => key.length)));
  const row = (
    { key, kind, present, required, sources, hint, warning, environments }: KeyStatus,
    isUsed: boolean,
  ) => {
    const absence = `${required && isUsed ? yellow("missing") : dim("not set")}  ${
      dim(hint ?? "")
    }`;
    const own = environments ? `  ${dim(`own value for ${environments.join(", ")}`)}` : "";
    const state = (present ? green(sources.join(", ")) : absence) + own;
    return `  ${key.padEnd(width)}  ${kind.padEnd(7)}  ${state}${
      warning ? `\n    ${yellow(warning)}` : ""
    }`;
  };
  return [
    ...providers.map(({ provider, keys }) => {
      // Any database may be behind `DATABASE_URL`, so that says nothing of a provider.
      const isUsed = providers.length === 1 ||
        keys.some(({ key, present }) => present && !catalogueEntry(key)?.alsoNamed);
      return [bold(provider), ...keys.map((key) => row(key, isUsed))].join("\n");
    }),
    ...notices.map((notice) => yellow(notice)),
    "Store a value under any key with: graphyloop secrets set KEY",
  ].join("\n\n");
}

/** `secrets sync`, for a person. */
export function describeSync(result: SyncResult & { next?: string; notices?: string[] }): string {
  const { file, wrote, added, updated, conflicts, skipped, backup, example, gitignore } = result;
  const outcome = wrote
    ? `Wrote ${file}`
    : result.next
    ? `Did not change ${file}`
    : `${file} is up to date`;
  const rows = [
    ["added", added.join(", ")],
    ["updated", updated.join(", ")],
    ["differs", conflicts.join(", ")],
    ...skipped.map(({ key, reason }) => ["skipped", `${key}: ${reason}`]),
    ["ignored", gitignore && `by a new line in ${gitignore}`],
    ["example", example],
    ["backup", backup],
  ].filter(([, text]) => text);
  const lines = rows.map(([label, text]) => `  ${dim(label!.padEnd(7))}  ${text}`);
  return [bold(outcome), ...lines, ...result.next ? [result.next] : [], ...result.notices ?? []]
    .join("\n");
}
