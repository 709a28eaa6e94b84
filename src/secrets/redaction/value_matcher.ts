import { isOrdinary, isWordLike } from "../classify.ts";
import { partsOf } from "../parts.ts";

/** A secret and the name that stands in for it. */
export interface Secret {
  key: string;
  value: string;
  /** It may be public or made up, so it is hidden, but nothing is refused or erased over it. */
  isDoubtful?: boolean;
  /** It was found in a file of the project, and not handed to us. */
  isFromFile?: boolean;
}

/** Where a secret occurs in a text. */
export interface Occurrence {
  key: string;
  start: number;
  end: number;
}

const GRAM = 4;
const MAX_STRIDE = 8;
/** How much of a value must precede an ellipsis to count as that value cut short. */
const MIN_CLIPPED = 12;

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

const utf8 = new TextEncoder();

/**
 * Finds secrets in text, in the encodings that logs and replies give them. It looks at four
 * characters in every few, so its speed does not depend on how many secrets there are.
 */
export class ValueMatcher {
  /** By the hash of four characters: the spellings that have them, and at which offset. */
  readonly #grams = new Map<number, { key: string; spelling: string; offset: number }[]>();
  readonly #stride: number;

  constructor(secrets: readonly Secret[]) {
    const spellings = new Map<string, string>();
    for (const { key, value } of secrets) {
      for (const spelling of spellingsOf(value)) {
        spellings.set(spelling, spellings.get(spelling) ?? key);
      }
    }
    this.#stride = spellings.keys().reduce(
      (least, { length }) => Math.min(least, length - GRAM + 1),
      MAX_STRIDE,
    );
    for (const [spelling, key] of spellings) {
      for (let offset = 0; offset < this.#stride; offset++) {
        const gram = gramAt(spelling, offset);
        const entry = { key, spelling, offset };
        if (!this.#grams.get(gram)?.push(entry)) this.#grams.set(gram, [entry]);
      }
    }
  }

  /** Every occurrence, by where it starts and then longest first. They may overlap. */
  find(text: string): Occurrence[] {
    const found: Occurrence[] = [];
    if (this.#grams.size === 0) return found;
    for (let at = 0; at + GRAM <= text.length; at += this.#stride) {
      const candidates = this.#grams.get(gramAt(text, at));
      if (!candidates) continue;
      for (const { key, spelling, offset } of candidates) {
        const start = at - offset;
        let length = 0;
        while (text.charCodeAt(start + length) === spelling.charCodeAt(length)) length++;
        const isWhole = length === spelling.length && standsAlone(text, start, spelling);
        if (isWhole || (length >= MIN_CLIPPED && text[start + length] === "…")) {
          found.push({ key, start, end: start + length });
        }
      }
    }
    return found.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** The text with each secret replaced by `[redacted:KEY]`. */
  redact(text: string): string {
    let result = "";
    let done = 0;
    for (const { key, start, end } of this.find(text)) {
      if (start >= done) result += `${text.slice(done, start)}[redacted:${key}]`;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }
}

function gramAt(text: string, at: number): number {
  return (text.charCodeAt(at) << 21 ^ text.charCodeAt(at + 1) << 14 ^
    text.charCodeAt(at + 2) << 7 ^ text.charCodeAt(at + 3)) & 0x3fffffff;
}

/** Whether a word or number is not just a piece of a longer one, of a name or of a path. */
function standsAlone(text: string, start: number, spelling: string): boolean {
  if (!isWordLike(spelling)) return true;
  const before = text.slice(Math.max(0, start - 2), start);
  const after = text.slice(start + spelling.length, start + spelling.length + 2);
  if (/^\d+$/.test(spelling)) return !/\d\.?$/.test(before) && !/^\.?\d/.test(after);
  return !/^(?:[a-z_/]|\.[a-z])/.test(after) &&
    (after[0] === "@" || !/[a-z]{2}$|[_/]$/.test(before));
}

function spellingsOf(value: string): string[] {
  const wholes = new Set([value, value.trim(), ...partsOf(value)]);
  return [...wholes].filter((whole) => !isOrdinary(whole)).flatMap(encodingsOf);
}

function encodingsOf(value: string): string[] {
  const escape = (text: string) => JSON.stringify(text).slice(1, -1);
  const inUrl = encodeURIComponent(value.toWellFormed());
  const base64 = [0, 1, 2].map((shift) => base64Within(value, shift));
  return [
    value,
    ...isWordLike(value.toLowerCase()) || isOrdinary(value.toLowerCase())
      ? []
      : [value.toLowerCase()],
    escape(value),
    escape(escape(value)),
    // As Python's and PHP's JSON, Python's `repr`, XML reports and a shell's trace write it.
    escape(value).replace(
      /[^ -~]/g,
      (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
    escape(value).replaceAll("/", "\\/"),
    value.replace(/['\\]/g, "\\$&"),
    ...[/[&<>]/g, /[&<>"]/g, /[&<>"']/g].map((signs) =>
      value.replace(signs, (one) => ENTITIES[one]!)
    ),
    value.replaceAll("'", "'\\''"),
    value.replaceAll("$", "\\$"),
    utf8.encode(value).toHex(),
    value.replaceAll("\n", "\r\n"),
    // As `cat` prints a file of UTF-16.
    value.split("").join("\0"),
    inUrl,
    new URLSearchParams({ "": value }).toString().slice(1),
    utf8.encode(value).toBase64(),
    ...base64,
    ...base64.map((text) => text.replaceAll("+", "-").replaceAll("/", "_")),
  ];
}

/** The characters that a value alone decides in the base64 of a longer text, as in basic auth. */
function base64Within(value: string, shift: number): string {
  const bytes = utf8.encode(" ".repeat(shift) + value);
  return bytes.toBase64().slice(Math.ceil(shift * 4 / 3), Math.floor(bytes.length * 4 / 3));
}
