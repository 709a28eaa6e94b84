import { basename, dirname, join, sep } from "node:path";
import { type Location, locationAt } from "../../core/project/location.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { ifReadable, projectPath } from "../../lib/files.ts";
import { looksRandom } from "../../lib/text/value_shapes.ts";
import {
  grantsServerAccess,
  isFoundSecret,
  isPublishedKey,
  isWordLike,
  KEY_NAME,
  kindOf,
  looksMadeUp,
} from "../classify.ts";
import { passwordsIn } from "../parts.ts";
import type { Secret } from "../redaction/value_matcher.ts";
import { commentWords, possibleTexts, possibleValues, type Variable } from "./readings.ts";
import { findSecretFiles } from "./search.ts";
import { parseEnv } from "./syntax.ts";
import { worktreeTops } from "./worktrees.ts";

const TEMPLATE = /(?<![a-z])(?:example|sample|template|tmpl|dist|defaults?|schema)(?![a-z])/i;
const SAMPLES_FOLDER =
  /(?:^|\/)(?:_*tests?_*|_*fixtures?_*|testdata|specs?|e2e|examples?|samples?)\//;
/** Far above any real env file. A dump may have the same name. */
const MAX_BYTES = 1 << 20;

/** An env file of the project, by its path from the root. */
export interface EnvFile {
  path: string;
  /** As dotenv reads them: in the order of the file, a key's earlier values included. */
  variables: Variable[];
  /** What any reader would take from it that must not be shown. */
  secrets: Secret[];
  /** Whether it belongs to a test or an example, and so says nothing of the app's settings. */
  isSample: boolean;
  /** Whether its bytes are text. If not, some of `variables` may be garbled. */
  isText: boolean;
}

/** Whether an env file's name says that it is meant to be committed, like `.env.example`. */
export function isTemplateName(name: string): boolean {
  // `.env.defaults.local` is one person's own, unlike `.env.local.example`.
  return TEMPLATE.test(name) && !/\.(?:defaults?|dist)\.local$/i.test(name);
}

/** Whether a name may be shown: a stray line of base64 also parses as a name and `=`. */
export function isVariableName(key: string): boolean {
  return KEY_NAME.test(key) && !looksRandom(key);
}

/** The env files that may hold the settings of the project at `root`. */
export function findEnvFiles(root: string): EnvFile[] {
  return allEnvFiles(locationAt(root)).filter(({ isSample }) => !isSample);
}

/** The env files below the root, templates aside: the upper first, then as loaders rank them. */
export function allEnvFiles(location: Location): EnvFile[] {
  const paths = findSecretFiles(location);
  const nested = worktreeTops(location).filter((top) => projectPath(location.root, top));
  return paths.flatMap((absolute) => {
    const path = projectPath(location.root, absolute);
    const isOurs = path && !nested.some((top) => absolute.startsWith(top + sep));
    const file = isOurs && secretFileKind(path) === "env" && read(absolute, path, paths);
    return file ? [file] : [];
  }).sort((a, b) => byPrecedence(a.path, b.path));
}

/** The secrets in these files of the repository. `beforeLooking` is told each that is read. */
export function secretsInFiles(
  location: Location,
  paths: string[],
  beforeLooking: (path: string) => void,
): Secret[] {
  const tops = worktreeTops(location).sort((a, b) => b.length - a.length);
  paths.forEach(beforeLooking);
  return paths.flatMap((absolute) => {
    const path = tops.map((top) => projectPath(top, absolute)).find(Boolean);
    return path && read(absolute, path, paths)?.secrets || [];
  }).map((secret) => ({ ...secret, isFromFile: true }));
}

/**
 * The secrets of an env file, less defaults: plain words that its template or a setting also has,
 * or that are among `names`.
 */
export function secretsAmong(
  variables: Variable[],
  examples: Variable[],
  names: string[] = [],
): Variable[] {
  const settings = variables.filter(({ key, value }) => kindOf(key, value) === "public");
  const shown = new Set([
    ...[...examples, ...settings].flatMap(({ value }) => [value, ...passwordsIn(value)]),
    ...[...settings.map(({ value }) => value), ...names].join(" ").toLowerCase().split(/[\W_]+/),
  ]);
  return variables.filter(({ key, value }) =>
    isFoundSecret(key, value) && !(shown.has(passwordsIn(value)[0] ?? value) && looksMadeUp(value))
  );
}

function read(absolute: string, path: string, others: string[]): EnvFile | undefined {
  const [text, ...alternatives] = isTemplateName(basename(path)) ? [] : textsAt(absolute);
  if (text === undefined) return undefined;
  const examples = others
    .filter((other) => isTemplateName(basename(other)) && dirname(other) === dirname(absolute))
    .flatMap((other) => possibleValues(textsAt(other)[0] ?? ""));
  const values = [text, ...alternatives].flatMap(possibleValues);
  // A password that is the project's name is in every other path and import.
  const names = [basename(join(absolute, ...path.split("/").map(() => ".."))), dirname(path)];
  const isSample = SAMPLES_FOLDER.test(path);
  const isEnv = secretFileKind(path) === "env";
  const secrets = secretsAmong(values, examples, names)
    // Anything may be called `credentials.json`, the labels of a form included.
    .filter(({ value }) => isEnv && !isSample || !isWordLike(value) && !/^[\p{L} ]+ /u.test(value))
    .map(({ key, value }) => {
      // Frameworks expect `.env.test` to be committed, with made-up values.
      const mayBeMadeUp = !isEnv || /\.(?:test\w*|ci)$/.test(path) ||
        isSample && !looksRandom(value);
      return { key, value, isDoubtful: mayBeMadeUp && !grantsServerAccess(value) };
    });
  const doubtful = [
    ...values.filter(({ key, value }) => isPublishedKey(key, value)),
    ...commentWords(text).filter((word) => /^[\w+/-]+$/.test(word) && looksRandom(word))
      .filter((word) => !values.some(({ value }) => value.includes(word)))
      .map((value) => ({ key: "SECRET", value })),
  ].map((one) => ({ ...one, isDoubtful: true }));
  return {
    path,
    variables: parseEnv(text),
    secrets: [...secrets, ...doubtful],
    isSample,
    isText: alternatives.length === 0,
  };
}

/** A link out of the project is followed: worktrees often share one file, and programs load it. */
function textsAt(path: string): string[] {
  const info = ifReadable(() => Deno.statSync(path));
  const bytes = info?.isFile && info.size <= MAX_BYTES && ifReadable(() => Deno.readFileSync(path));
  return bytes ? possibleTexts(bytes) : [];
}

function byPrecedence(a: string, b: string): number {
  const depth = (path: string) => path.split("/").length;
  const rank = (path: string) => (path.endsWith(".local") ? 0 : 2) + +path.endsWith(".env");
  return depth(a) - depth(b) || rank(a) - rank(b) || a.length - b.length || (a < b ? -1 : 1);
}
