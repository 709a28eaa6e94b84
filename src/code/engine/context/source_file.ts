import { join } from "node:path";
import type { EngineContext, HostServices } from "../../../core/engine/context.ts";
import { ifReadable, statIfPresent } from "../../../lib/files.ts";
import { isUnchanged, stampOf } from "../../../lib/stamp.ts";
import { redactCredentials } from "../../../lib/text/credentials.ts";
import { tryDecodeText } from "../../../lib/text/decode.ts";
import { isSettingsPath } from "../../../lib/text/passwords.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { tokenCost } from "../../../lib/text/tokens.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { readBytes } from "../index/read_bytes.ts";
import { fileText, formatOf, hashBytes, isDocument } from "../parsing/file_text.ts";
import type { SectionSpan } from "../parsing/sections.ts";

const MAX_SIGNATURE_LENGTH = 110;
const CACHED_DOCUMENTS = 8;

/** Extraction is slow and its text is never stored, so a server remembers the last few. */
const documents = new Map<string, string>();

/** A file as it is on disk now, which is also as the index knows it. Credentials are hidden. */
export class SourceFile {
  readonly lines: string[];

  private constructor(
    readonly path: string,
    readonly text: string,
    readonly spans: SectionSpan[],
    readonly isGarbled: boolean,
  ) {
    this.lines = text.split(text.includes("\r") ? /\r?\n/ : "\n");
    if (this.lines.length > 1 && this.lines.at(-1) === "") this.lines.pop();
  }

  /** Reads a file, unless it changed after it was indexed: its spans would then be wrong. */
  static async read(
    { root, host }: EngineContext,
    index: CodeIndex,
    path: string,
  ): Promise<SourceFile | undefined> {
    const bytes = readBytes(root, path);
    const hash = index.hashOf(path);
    if (!bytes || !(hasItsStamp(index, path) || await hashBytes(bytes) === hash)) return undefined;
    const text = isDocument(formatOf(path))
      ? await extract(host, path, bytes, hash!)
      : await fileText(path, bytes);
    if (text === undefined) return undefined;
    // The whole file is searched, since an excerpt could cut a key off from what marks it as one.
    const safe = index.isClean(path) && !isSettingsPath(path)
      ? text
      : redactCredentials(text, path);
    const isGarbled = text.includes("\uFFFD") && !isDocument(formatOf(path)) &&
      !tryDecodeText(bytes);
    return new SourceFile(path, safe, index.spans(path), isGarbled);
  }

  /** The tokens that a line takes. Lines count from 1. */
  cost(line: number): number {
    return tokenCost(`${this.lines[line - 1] ?? ""}\n`);
  }

  /** A definition's head on one line, without its decorators or its body. */
  signature({ name, startLine, endLine }: SectionSpan): string {
    const head = this.lines.slice(startLine - 1, Math.min(endLine, startLine + 12));
    const first = head.findIndex((line) => line.includes(name) && !/^\s*(@|#\[)/.test(line));
    let text = "";
    for (const line of head.slice(Math.max(first, 0))) {
      text += (text === "" || text.endsWith("(") ? "" : " ") + line.slice(0, 400).trim();
      if (text.split("(").length <= text.split(")").length) break;
    }
    return clip(text.replace(/,? \)/, ")").replace(/ ?(=> )?[{:;]$/, ""), MAX_SIGNATURE_LENGTH);
  }
}

/** A section's title, or a symbol's name behind that of the type or function around it. */
export function fullName(spans: SectionSpan[], at: number): string {
  const { name, owner, parent, kind } = spans[at]!;
  const outer = owner ?? (parent === undefined ? undefined : spans[parent]!.name);
  return outer === undefined || kind === "section" ? name : `${outer}.${name}`;
}

/** Whether a file is as it was indexed. Asked after reading, this vouches for what was read. */
function hasItsStamp(index: CodeIndex, path: string): boolean {
  const info = ifReadable(() => statIfPresent(join(index.root, path)));
  return !!info && isUnchanged(stampOf(info), index.file(path)?.stamp);
}

async function extract(host: HostServices, path: string, bytes: Uint8Array, hash: string) {
  if (documents.has(hash)) return documents.get(hash);
  const { ParseWorker } = await import("../parsing/parse_pool.ts");
  using worker = new ParseWorker(host);
  const text = await worker.run<string>({ path, bytes, want: "text" });
  if (documents.size >= CACHED_DOCUMENTS) documents.clear();
  if (text !== undefined) documents.set(hash, text);
  return text;
}
