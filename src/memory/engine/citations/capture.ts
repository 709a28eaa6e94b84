import { skipByName } from "../../../code/engine/mod.ts";
import { Refusal } from "../../../core/errors.ts";
import { projectPath } from "../../../lib/files.ts";
import { clip, count, quoteList } from "../../../lib/text/phrases.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import type { Citation } from "./citation.ts";
import { type CitedFile, entryAt, readCitedFile } from "./cited_file.ts";
import { citeLines, fingerprintOf } from "./spans.ts";
import { citeSymbol, definitionsOf } from "./symbols.ts";

const LINES = /^(.+?)(?::L?|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?$/;
/** Also with colons, as `code_impact` and test runners write it. */
const SYMBOL = /^(.+?)(?:#|(?<=\.\w{1,10})::?)(.+)$/;

/** Reads `path`, `path:10-20` or `path#symbol`, and fingerprints the code as it is now. */
export async function capture(root: string, reference: string): Promise<Citation> {
  const refuse = (code: "invalid" | "not-found", reason: string) =>
    new Refusal(code, `Cannot cite "${clip(reference, 200)}": ${reason}`);
  const written = reference.trim().replaceAll("\\", "/");
  // A file may have a colon or a hash in its name.
  const literal = entryAt(root, written) !== undefined;
  const span = literal ? null : LINES.exec(written);
  const symbol = literal || span ? null : SYMBOL.exec(written);
  const path = projectPath(root, span?.[1] ?? symbol?.[1] ?? written);
  if (!path) throw refuse("invalid", "give a path inside the project");
  if (!entryAt(root, path)) {
    throw refuse("not-found", "there is no such file. Give its path from the project's root");
  }
  const source = citableSource(root, path);
  if (!span && !symbol) return source ? citeFile(source) : citePath(path);
  if (!source) {
    throw refuse(
      "invalid",
      "a folder, a file of secrets or a file over 16 MB is cited by its path alone",
    );
  }

  if (span) {
    const [start, end] = [Number(span[2]), Number(span[3] ?? span[2])];
    if (start < 1 || end < start) throw refuse("invalid", "lines count upwards from 1");
    if (end > source.lineCount) {
      throw refuse("invalid", `the file has ${count(source.lineCount, "line")}`);
    }
    const citation = citeLines(source, start, end);
    if (!citation) throw refuse("invalid", "those lines are blank");
    return citation;
  }

  const definitions = await definitionsOf(source);
  if (!definitions) throw refuse("invalid", `its language is not parsed. Cite "${path}:FROM-TO"`);
  const name = symbol![2]!.replace(/\(\)$/, "").replaceAll("::", ".");
  const names = [...definitions.keys()];
  const matches = definitions.has(name) ? [name] : names.filter((one) => one.endsWith(`.${name}`));
  if (matches.length > 1) throw refuse("invalid", `say which of ${quoteList(matches)}`);
  if (matches.length === 0) {
    throw refuse("not-found", `the file defines no such symbol${didYouMean(name, names)}`);
  }
  return citeSymbol(source, definitions.get(matches[0]!)!);
}

/** Cites a whole file. */
export function citeFile(source: CitedFile): Citation {
  const code = fingerprintOf(source.lines);
  return { kind: "file", path: source.path, code, fileHash: source.hash, at: Date.now() };
}

/** Says that a memory concerns a path, and nothing about what is in it. */
export function citePath(path: string): Citation {
  return { kind: "path", path, at: Date.now() };
}

/** Cites those of some paths that exist. A file's fingerprint serves only to follow a rename. */
export function citeExistingPaths(root: string, paths: string[]): Citation[] {
  const inside = paths.flatMap((path) => !path.includes("\0") && projectPath(root, path) || []);
  return [...new Set(inside)].filter((path) => path.length < 256 && entryAt(root, path))
    .map((path) => {
      const source = citableSource(root, path);
      return source ? { ...citeFile(source), kind: "path" } : citePath(path);
    });
}

/** A file whose code may be cited. Even a hash of one line of an env file lets a secret be guessed. */
export function citableSource(root: string, path: string): CitedFile | undefined {
  return skipByName(path) === "secret" ? undefined : readCitedFile(root, path);
}
