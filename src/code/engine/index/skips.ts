import { secretFileKind } from "../../../lib/env_files.ts";
import { languageByName } from "../languages/languages.ts";
import { formatOf, isDocument, isNotebook } from "../parsing/file_text.ts";

/** Why a file is not in the index. */
export type SkipReason =
  | "excluded"
  | "ignored"
  | "absent"
  | "secret"
  | "binary"
  | "minified"
  | "lockfile"
  | "oversized"
  | "link"
  | "misnamed"
  | "unreadable";

/** Text past this size is generated or data in nearly every case, so only its names are kept. */
export const MAX_TEXT_BYTES = 2 * 1024 * 1024;

/** Documents and notebooks are mostly pictures, and source may be amalgamated. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** Any other file past this size is data, of which a repository may have gigabytes. */
const MAX_OTHER_BYTES = 8 * 1024 * 1024;
/** How much of its start shows whether a file is binary. */
export const SNIFFED_LENGTH = 8000;

const BINARY_FILE =
  /\.(a?png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|svg|mp[34]|mov|avi|webm|wav|ogg|flac|zip|[tx]?gz|xz|bz2|zst|7z|rar|tar|jar|whl|woff2?|[ot]tf|eot|exe|dll|so|dylib|[oa]|class|pyc|wasm|bin|mo|db|sqlite3?|parquet|onnx|npy|xlsx?|pptx?|doc)$/;
const MINIFIED_FILE = /[.-]min\.(m?js|css)$/i;
const SOURCE_MAP = /\.([cm]?[jt]s|css)\.map$/;
const LOCKFILE = /\.lockb?$|^(package-lock|npm-shrinkwrap)\.json$|^pnpm-lock\.yaml$|^go\.sum$/;

const NEVER_LISTED =
  /(^|\/)(\.git|\.hg|\.svn|\.graphyloop|node_modules|__pycache__|\.venv|\.tox|\.mypy_cache)(\/|$)/;

/** Whether a path is among installed packages or caches, which are nobody's source. */
export function isNeverListed(path: string): boolean {
  return NEVER_LISTED.test(path);
}

/** The reason that a file's name alone gives for leaving it out. */
export function skipByName(path: string): SkipReason | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  if (secretFileKind(path)) return "secret";
  if (BINARY_FILE.test(name)) return "binary";
  if (SOURCE_MAP.test(name)) return "minified";
  return LOCKFILE.test(name) ? "lockfile" : undefined;
}

/** The reason that a file's text gives for leaving it out. Prose may have lines of any length. */
export function skipByContent(
  path: string,
  text: string,
  isProse: boolean,
): SkipReason | undefined {
  if (isBinary(text)) return "binary";
  if (/^\s*-----BEGIN [A-Z ]*PRIVATE KEY/.test(text)) return "secret";
  if (text.length > MAX_TEXT_BYTES) return "oversized";
  return MINIFIED_FILE.test(path) || !isProse && isMinified(text) ? "minified" : undefined;
}

/** Whether a file is too large even to be read. */
export function isTooLarge(path: string, size: number): boolean {
  if (size <= MAX_OTHER_BYTES) return false;
  const isWorthIt = languageByName(path) || isNotebook(path) || isDocument(formatOf(path));
  return !isWorthIt || size > MAX_FILE_BYTES;
}

/** Whether source may be hidden behind this reason. */
export function mayHideUses(reason: SkipReason): boolean {
  return ["excluded", "ignored", "absent", "oversized", "misnamed", "unreadable"].includes(reason);
}

/** Source may have the odd NUL in a string. Data has many, or bytes that are no text as well. */
export function isBinary(text: string): boolean {
  if (!text.includes("\0")) return false;
  const start = text.slice(0, SNIFFED_LENGTH);
  return text.includes("\ufffd") || start.replaceAll("\0", "").length < start.length * 0.9;
}

/** One embedded picture does not make a file minified: its other lines must be few as well. */
function isMinified(text: string): boolean {
  if (text.length < 4000) return false;
  const enoughLines = Math.min(text.length / 400, 200);
  let lines = 0;
  for (let at = 0; lines < enoughLines && (at = text.indexOf("\n", at) + 1) > 0;) lines++;
  return lines < enoughLines;
}
