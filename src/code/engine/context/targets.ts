import { posix } from "node:path";
import { projectPath } from "../../../lib/files.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { FIELD, foldName, keyOf } from "../index/term_keys.ts";
import { priorsFor, purposeOf } from "../search/file_purposes.ts";
import { fullName } from "./source_file.ts";

/** A symbol or section, by its file and its position there. */
export interface SymbolPosition {
  path: string;
  span: number;
}

/** What a query names exactly. */
export type Target =
  | { kind: "file"; path: string; startLine?: number; endLine?: number }
  | { kind: "folder"; path: string }
  | { kind: "symbol"; positions: SymbolPosition[] };

const MAX_NAME_LENGTH = 1000;
const QUALIFIED_NAME = /^[\p{L}_$#@~][\p{L}\p{N}_$]*((\.|::|#|->)#?[\p{L}\p{N}_$]+)*[!?]?$/u;

/** The file, lines, folder or symbol that a whole query names, if it names one. */
export function targetOf(root: string, index: CodeIndex, query: string): Target | undefined {
  if (query.length > MAX_NAME_LENGTH) return undefined;
  const bare = query.replace(/^[`'"]+|(\(\))?[`'"]*$/g, "");
  const whole = fileNamed(root, index, bare);
  if (whole) return { kind: "file", path: whole };
  const [, head = "", tail = ""] = /^(.+?)(?:::?|#)([^/\\]+)$/.exec(bare) ?? [];
  const path = head && fileNamed(root, index, head);
  const [, first, last] = /^L?(\d+)(?:-L?(\d+)|:\d+)?$/.exec(tail) ?? [];
  if (path && first) {
    return { kind: "file", path, startLine: Number(first), endLine: Number(last) || undefined };
  }
  const positions = path ? symbolsNamed(index, tail, [path]) : symbolsNamed(index, bare);
  if (positions.length > 0) return { kind: "symbol", positions };
  if (path) return { kind: "file", path };
  const folder = pathIn(root, bare);
  if (folder === undefined) return undefined;
  const isFolder = folder === "" || index.files.some(({ path }) => path.startsWith(`${folder}/`));
  return isFolder ? { kind: "folder", path: folder } : undefined;
}

/** A path as it was typed, absolute or with backslashes, as the index spells it. */
export function pathIn(root: string, typed: string): string | undefined {
  return projectPath(root, typed.replaceAll("\\", "/"));
}

/** The file at a path, or else the only one whose path ends so. */
function fileNamed(root: string, index: CodeIndex, typed: string): string | undefined {
  const path = pathIn(root, typed);
  if (!path || index.file(path)) return path || undefined;
  if (!posix.extname(path)) return undefined;
  const ending = `/${path.toLowerCase()}`;
  const alike = index.files.filter((file) => `/${file.path.toLowerCase()}`.endsWith(ending));
  return alike.length === 1 ? alike[0]!.path : undefined;
}

/** The definitions of `name` or `Owner.name`, those in source before those in tests. */
export function symbolsNamed(index: CodeIndex, typed: string, within?: string[]): SymbolPosition[] {
  if (!within && !QUALIFIED_NAME.test(typed)) return [];
  const [name, owner] = typed.split(/\.|::|->|(?<=\w)#/).reverse().map(foldName);
  if (!name) return [];
  const paths = within ?? [];
  if (!within) index.visit([keyOf(name) | FIELD.defines], (_, { path }) => paths.push(path));
  const priors = priorsFor("");
  const found = paths.sort().flatMap((path) => {
    const spans = index.spans(path);
    return spans.flatMap((span, at) => {
      if (foldName(span.name) !== name) return [];
      // `Owner` may be a type, or a module named like its file or folder.
      const holders = [...fullName(spans, at).split(".").slice(0, -1), ...path.split(/[/.]/)];
      const held = owner ? holders.map(foldName).indexOf(owner) : 0;
      if (held < 0) return [];
      const merit = priors[purposeOf(index.file(path)!)] * (span.visible ? 0.5 : 1) *
        (span.kind === "variable" || span.kind === "module" ? 0.8 : 1) * (held === 0 ? 1 : 0.9);
      return [{ path, span: at, merit, exact: typed.endsWith(span.name) }];
    });
  });
  const exact = found.filter(({ exact }) => exact);
  return (exact.length > 0 ? exact : found).sort((a, b) => b.merit - a.merit);
}
