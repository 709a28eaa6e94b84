import { join, posix } from "node:path";
import { gitListing } from "../core/project/listing.ts";
import type { Location } from "../core/project/location.ts";
import { isEnvFileName } from "../lib/env_files.ts";
import { ifReadable, readProjectText } from "../lib/files.ts";
import { nulSeparated } from "../lib/text/nul_separated.ts";
import { isTemplateName, keyBehind, kindOf, parseEnv } from "../secrets/mod.ts";
import { type Need, variableReads } from "./variable_reads.ts";

/** A key that the project names. */
export interface UsedKey {
  key: string;
  /** Where it is named, as `path:line`. */
  place: string;
  required: boolean;
  /** What templates have in place of its value, such as `your-key-here`. */
  standIns: string[];
}

const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|rb|go|rs|java|kt|scala|php|cs|exs?|swift|prisma)$/;
/** What does not run as a part of the deployed app. */
const ASIDE =
  /(?:^|\/)(?:\.[^/]+|(?:__)?(?:tests?|mocks|fixtures)(?:__)?|spec|e2e|cypress|testdata|docs?|examples?|bench(?:marks)?|scripts|node_modules|vendor|dist|venv)\/|[._](?:test|spec|stories|min|d)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py|setup\.py|build\.rs|(?:playwright|jest|vitest|cypress)\.[^/]*)$/;
const MAX_SOURCE_BYTES = 512 << 10;
/** What the system, a framework or a host sets by itself. */
const PLATFORM = new RegExp(
  `^(?:${
    [
      "(?:NODE|APP|RAILS|RACK|FLASK|MIX|BABEL)_ENV|NODE_(?:OPTIONS|DEBUG|PATH)|CI|DEBUG|PORT|HOST(?:NAME)?",
      "HOME|PATH|PWD|USER(?:NAME|PROFILE)?|SHELL|TERM|TZ|LANG|LC_\\w+|TMPDIR|TE?MP|(?:LOCAL)?APPDATA|XDG_\\w+",
      "EDITOR|(?:NO|FORCE)_COLOR|(?:HTTPS?|NO)_PROXY|CARGO_\\w+|OUT_DIR|DJANGO_SETTINGS_MODULE|BUNDLE_GEMFILE",
      "MODE|DEV|PROD|SSR|NEXT_(?:RUNTIME|PHASE)|EXPO_OS",
      "(?:\\w*PUBLIC_|VITE_)?VERCEL(?:_(?:\\w*ENV|\\w*URL|REGION|GIT_\\w+|DEPLOYMENT_ID|OIDC_TOKEN))?",
      "NETLIFY|DEPLOY_(?:PRIME_)?URL|CF_PAGES\\w*|RENDER(?:_(?:EXTERNAL|GIT|SERVICE)_\\w+)?|RAILWAY_\\w+",
      "FLY_(?:APP_NAME|REGION|MACHINE_ID|ALLOC_ID)|DYNO|K_(?:SERVICE|REVISION)|DENO_(?:DEPLOYMENT_ID|REGION)",
      "AWS_(?:LAMBDA_\\w+|EXECUTION_ENV)|RUNNER_\\w+|GITHUB_(?:ACTIONS|SHA|\\w*REF\\w*|RUN_\\w+|WORKSPACE|OUTPUT|REPOSITORY)",
    ].join("|")
  })$`,
);
const STAND_IN =
  /^$|^<.*>$|\*{3}|^\[.*\]$|\byour|change.?(?:me|this)|replace|\bx{3}|\.\.\.|^todo$/i;

/** The keys that the project's code reads and its env templates list, less the platform's own. */
export async function usedKeys(location: Location): Promise<UsedKey[]> {
  const { root } = location;
  const listed = location.git
    ? nulSeparated(await gitListing(location))
    : (await import("../code/engine/mod.ts")).walk(root);
  const paths = listed.filter((path) => !ASIDE.test(path));
  const read = (path: string) =>
    ifReadable(() =>
      Deno.statSync(join(root, path)).size > MAX_SOURCE_BYTES ? "" : readProjectText(root, path)
    ) ?? "";
  const inCode = paths.filter((path) => SOURCE.test(path)).flatMap((path) => {
    const text = read(path);
    return variableReads(text).filter(({ key }) => !isProvided(key, path, text))
      .map(({ key, line, need }) => ({ key, place: `${path}:${line}`, need }));
  });
  // A rule such as `.env*` often hides the template from git too.
  const templates = [...new Set([".env.example", ...paths])].filter((path) =>
    isEnvFileName(posix.basename(path)) && isTemplateName(posix.basename(path))
  );
  const inTemplates = templates.flatMap((path) => templateEntries(path, read(path)));
  const mentions: Mention[] = [...inCode, ...inTemplates].filter(({ key }) => !PLATFORM.test(key));
  return [...Map.groupBy(mentions, ({ key }) => keyBehind(key))].map(([key, all]) => {
    const has = (wanted: Mention["need"]) => all.find(({ need }) => need === wanted);
    const isExcused = has("marked optional");
    const cause = has("required") ?? (has("optional") ? undefined : has("to fill in"));
    return {
      key,
      place: (cause ?? all[0]!).place,
      required: !isExcused && cause !== undefined,
      standIns: all.flatMap(({ standIn }) => standIn ?? []),
    };
  });
}

interface Mention {
  key: string;
  place: string;
  need: Need | "to fill in" | "has a default" | "marked optional";
  standIn?: string;
}

function isProvided(key: string, path: string, text: string): boolean {
  if (path.includes("supabase/functions/")) return key.startsWith("SUPABASE_");
  return /^(?:BASE_URL|SITE)$/.test(key) && text.includes(`import.meta.env.${key}`);
}

function templateEntries(path: string, text: string): Mention[] {
  const assigned = parseEnv(text).map(({ key, value, start }): Mention => {
    const lines = text.slice(0, start).split("\n");
    const own = lines.at(-1)! + text.slice(start).split("\n", 1)[0];
    // A comment speaks for the lines below it, up to a blank one or the next comment.
    const above = lines.slice(lines.findLastIndex((line) => !line.trim()) + 1, -1);
    const end = above.findLastIndex((line) => line.trim()[0] === "#") + 1;
    const comment = above.slice(0, end).join("\n").split(/^\s*[^#\s].*$/m).at(-1)!;
    const isOptional = /#.*(?<!not )\b(?:optional|not required)/i.test(`${comment}\n${own}`);
    const standIn = STAND_IN.test(value) ? value : undefined;
    const isOpen = standIn !== undefined || kindOf(key, value) === "secret";
    const need = isOptional ? "marked optional" : isOpen ? "to fill in" : "has a default";
    return { key, place: `${path}:${lines.length}`, need, standIn };
  });
  const commented = [...text.matchAll(/^#\s*([A-Z][A-Z0-9_]+)=/gm)]
    .filter(([, key]) => !assigned.some((one) => one.key === key))
    .map(([, key]): Mention => ({ key: key!, place: path, need: "marked optional" }));
  return [...assigned, ...commented].filter(({ key }) => /^[A-Z][A-Z0-9_]+$/.test(key));
}
