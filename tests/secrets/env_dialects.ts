import { Buffer } from "node:buffer";
import * as fc from "fast-check";

const escaping = (signs: RegExp, value: string) => value.replace(signs, "\\$&");

/**
 * Ways to write a value so that the named reader takes exactly it from the file. Each comes with the
 * characters that it cannot carry.
 */
export const DIALECTS: [string, RegExp, (key: string, value: string) => string][] = [
  ["dotenv", /[#'"`]/, (key, value) => `${key} = ${value} # note`],
  ["dotenv", /`/, (key, value) => `${key}=\`${value}\``],
  ["dotenv", /[#'"`]/, (key, value) => `${key}: ${value}`],
  ["python", /\$/, (key, value) => `${key}="${escaping(/["\\]/g, value)}" # note`],
  ["python", /\$/, (key, value) => `'${key}'='${escaping(/['\\]/g, value)}'`],
  ["python", /\$| #/, (key, value) => `${key}=${value} # note`],
  ["compose", / #/, (key, value) => `${key}=${value.replaceAll("$", "$$$$")}`],
  ["shell", /$^/, (key, value) => `export ${key}="${escaping(/["\\$`]/g, value)}";`],
  ["shell", /$^/, (key, value) => `${key}='${value.replaceAll("'", "'\\''")}'`],
  [
    "shell",
    /$^/,
    (key, value) => `export OTHER=1 ${key}=${escaping(/[^\w\u0080-\uffff]/g, value)}`,
  ],
  ["shell", /[^\w#@%é:/+=]/, (key, value) => `${key}=\${UNSET:-${value}}`],
  [
    "shell",
    /[^\w#@%é:/+=]/,
    (key, value) => `HALF=${value.slice(0, 4)}\n${key}=\${HALF}${value.slice(4)}`,
  ],
];

/** Settings of which the value is only a part. */
const WRAPPERS: [RegExp, (value: string) => string][] = [
  [/$^/, (value) => `postgres://app:${encodeURIComponent(value).replaceAll("'", "%27")}@db:5432/x`],
  [/$^/, (value) => `jdbc:mysql://db/x?user=app&password=${encodeURIComponent(value)}&ssl=true`],
  [/[;'"{}]/, (value) => `Server=db;User Id=sa;Password=${value};Encrypt=true`],
  [/[ ]/, (value) => `app:${value}@tcp(db:3306)/x`],
];

/** Ways to save a file. */
export const ENCODINGS: Record<string, (text: string) => Uint8Array> = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark and CRLF": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
  "UTF-16LE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "UTF-16 without a mark": (text) => Buffer.from(text, "utf16le"),
  "UTF-16 appended to UTF-8": (text) =>
    Buffer.from([...Buffer.from("A=1\n"), ...Buffer.from(text, "utf16le")]),
  "Latin-1": (text) => Buffer.from(text, "latin1"),
};

const letters = fc.stringMatching(/^[b-df-hj-np-tv-xz]{3}[2-9][B-DF-HJ-NP-TV-XZ]{2}$/);
const signs = fc.string({ unit: fc.constantFrom(..."#\"'`\\$ ;&@%:/+=!é"), maxLength: 2 });

/** A line of an env file, the value that `reader` takes from it, and two halves that give it away. */
export const assignments = fc.record({
  halves: fc.tuple(letters, letters),
  middle: signs,
  key: fc.constantFrom("DB_PASSWORD", "SMTP_PW", "api_token", "JWT_SECRET", "mailPass"),
  dialect: fc.constantFrom(...DIALECTS),
  wrapper: fc.option(fc.constantFrom(...WRAPPERS), { freq: 2 }),
}).map(({ halves, middle, key, dialect: [reader, obstacle, write], wrapper }) => {
  const value = halves.join(middle);
  const [name, whole] = wrapper ? ["DATABASE", wrapper[1](value)] : [key, value];
  const isPossible = !obstacle.test(whole) && !wrapper?.[0].test(value);
  return { halves, value, name, whole, reader, line: write(name, whole), isPossible };
}).filter(({ isPossible }) => isPossible);
