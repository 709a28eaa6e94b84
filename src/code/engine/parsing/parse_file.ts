import { redactCredentials } from "../../../lib/text/credentials.ts";
import { mapStrings } from "../../../lib/map_strings.ts";
import { parseSource } from "../languages/parse.ts";
import { fileText, formatOf, isDocument } from "./file_text.ts";
import { MOST_SECTIONS, sectionsOf } from "./sections.ts";
import { MAX_TEXT_BYTES, skipByContent, type SkipReason } from "../index/skips.ts";
import {
  FIELD,
  FIRST_KEY,
  foldName,
  keyOf,
  LINE,
  termStream,
  visitNames,
} from "../index/term_keys.ts";

/** All that the index keeps of one file's content, in the form that it is stored in. */
export interface ParsedFile {
  skip?: SkipReason;
  language?: string;
  /** Whether it holds anything shaped like a credential. */
  redacted: boolean;
  /** Whether some of it is indexed only as text, without its symbols or sections. */
  reduced: boolean;
  /** How many terms it has, and how many of those are outside comments. */
  terms: number;
  codeTerms: number;
  /** JSON of its symbols or sections, of its imports, and of the rest of its facts. */
  spans: string;
  imports: string;
  facts: string;
  stream: Uint32Array;
  /** Pairs of a key and how often it occurs. */
  counts: Uint32Array;
}

/** What is stored for a file that is left out. */
export function skipped(skip: SkipReason): ParsedFile {
  const nothing = { stream: new Uint32Array(), counts: new Uint32Array() };
  return {
    skip,
    redacted: false,
    reduced: false,
    terms: 0,
    codeTerms: 0,
    spans: "[]",
    imports: "[]",
    facts: "{}",
    ...nothing,
  };
}

/** A file's text. That of a document is extracted, and is `undefined` if that fails. */
export async function textOf(path: string, bytes: Uint8Array): Promise<string | undefined> {
  const format = formatOf(path);
  if (!isDocument(format)) return await fileText(path, bytes);
  const { documentText } = await import("./documents.ts");
  // Damaged and encrypted files fail in as many ways as the libraries have errors.
  const text = await documentText(format, bytes).catch(() => undefined);
  return text?.slice(0, MAX_TEXT_BYTES).replaceAll("\0", "");
}

/** Parses and analyses one file. No credential of a known shape reaches the result. */
export async function parseFile(
  path: string,
  bytes: Uint8Array,
  parse = parseSource,
): Promise<ParsedFile> {
  const text = await textOf(path, bytes);
  if (text === undefined) return skipped("unreadable");
  const isProse = formatOf(path) !== "plain";
  const skip = skipByContent(path, text, isProse);
  if (skip === "binary" || skip === "secret") return skipped(skip);
  const safe = redactCredentials(text, path);
  if (skip) return { ...skipped(skip), counts: namesIn(safe) };

  // To a parser, a NUL is the end of the file.
  const parsed = isProse ? undefined : await parse(path, text.replaceAll("\0", " "));
  const { symbols, imports = [], ...facts } =
    (safe === text ? parsed : mapStrings(parsed, (one) => redactCredentials(one))) ??
      { references: [] };
  const spans = symbols ?? (isProse ? sectionsOf(safe) : []);
  const stream = termStream(safe);

  const names = termStream(spans.map(({ name }) => name).join(" "));
  const tally = new Tally(stream.length + names.length + spans.length + facts.references.length);
  let total = 0;
  let codeTerms = 0;
  let inCode = 0;
  for (let at = 0; at < stream.length; at++) {
    const entry = stream[at]!;
    if (entry < FIRST_KEY) inCode = +(entry === LINE.code);
    else {
      tally.add(entry & ~3);
      total++;
      codeTerms += inCode;
    }
  }
  for (const entry of names) if (entry >= FIRST_KEY) tally.add(entry & ~3 | FIELD.name);
  for (const { name } of symbols ?? []) tally.add(keyOf(foldName(name)) | FIELD.defines);
  for (const { name } of facts.references) tally.add(keyOf(name) | FIELD.references);
  return {
    language: parsed?.language,
    redacted: safe !== text,
    reduced: isProse ? spans.length === MOST_SECTIONS : !!parsed?.reduced,
    terms: total,
    codeTerms,
    spans: JSON.stringify(spans),
    imports: JSON.stringify(imports),
    facts: JSON.stringify(facts),
    stream,
    counts: tally.pairs(),
  };
}

/** What is kept of a file that crashed or hung its parser: source can still be searched as text. */
export async function salvage(path: string, bytes: Uint8Array): Promise<ParsedFile> {
  if (isDocument(formatOf(path))) return skipped("unreadable");
  const asText = await parseFile(path, bytes, () => Promise.resolve(undefined));
  return { ...asText, reduced: !asText.skip };
}

/** The postings of a file that is not searched, by which a name's uses in it are still found. */
function namesIn(text: string): Uint32Array {
  const keys = new Set<number>();
  visitNames(text, (key) => keys.add(key | FIELD.references));
  const pairs = new Uint32Array(keys.size * 2).fill(1);
  keys.values().forEach((key, at) => pairs[2 * at] = key);
  return pairs;
}

let spareSlots = new Uint32Array();

/** Counts keys in an open hash table, since a `Map` would box every one above 2³¹. */
class Tally {
  readonly #slots: Uint32Array;
  readonly #used: number[] = [];

  constructor(mostKeys: number) {
    const length = 2 ** Math.ceil(Math.log2(mostKeys * 3 + 2));
    if (spareSlots.length < length) spareSlots = new Uint32Array(length);
    this.#slots = spareSlots.subarray(0, length).fill(0);
  }

  add(signed: number): void {
    const slots = this.#slots;
    const key = signed >>> 0;
    let at = (key >>> 1) & (slots.length - 2);
    while (slots[at] !== key && slots[at] !== 0) at = (at + 2) & (slots.length - 2);
    if (slots[at + 1]!++ > 0) return;
    slots[at] = key;
    this.#used.push(at);
  }

  pairs(): Uint32Array {
    const pairs = new Uint32Array(this.#used.length * 2);
    this.#used.forEach((from, at) => {
      pairs[2 * at] = this.#slots[from]!;
      pairs[2 * at + 1] = this.#slots[from + 1]!;
    });
    return pairs;
  }
}
