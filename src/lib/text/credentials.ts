import { replacePasswords } from "./passwords.ts";
import { isPlaceholder, looksRandom } from "./value_shapes.ts";

/** What stands in for a credential. No shape matches it, so redacting twice changes nothing. */
const REDACTED = "[redacted]";

// Each pattern starts with a rare or literal character, which lets the regular expression engine skip ahead, and
// either consumes what it scans or scans a bounded stretch, which keeps the time linear.

/**
 * Rules out a prefix of `length` characters that continues a word, as in `task-` or `disk_test_`.
 * The last letter of an escape or a colour code, as in `\n`, `%3d` or `[32m`, is not a word's.
 */
function notAfter(letter: string, length: number): string {
  return String.raw`(?<!(?<!\\|%\w|\[[\d;]{0,16}(?=m))${letter}.{${length}})`;
}

/** Tokens that issuers mark with a prefix. */
const ISSUED_TOKEN = new RegExp(
  [
    /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
    /AIza[\w-]{35,}/,
    /AKIA[A-Z0-9]{16,}/,
    /ASIA(?![A-Z]{16})[A-Z0-9]{16,}/,
    /ATATT3[\w=-]{40,}/,
    /glteam_[0-9a-f]{64,}/,
    /GOCSPX-[\w-]{24,}/,
    /SG\.[\w-]{22}\.[\w-]{40,}/,
    `eyJ${notAfter("[\\w-]", 3)}${/[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/.source}`,
    /(?:gh[opsur]|gsk|hf|nfp|npm|ntn|sbp|vc[aikpr])_[A-Za-z0-9]{30,}/,
    `[rs]k_${notAfter("[a-z]", 3)}(?:live|test)_[A-Za-z0-9]{16,}`,
    /(?:lin_api|shpat|shpss|whsec)_[A-Za-z0-9]{30,}/,
    /(?:dckr_pat|sb_secret)_[\w-]{20,}/,
    /(?:github_pat|do[opr]_v1)_\w{40,}/,
    /hooks\.slack\.com\/services\/[\w/]{30,}/,
    /gl(?:pat|rt|dt)-[\w-]{20,}/,
    /(?:hvs\.|ya29\.|pypi-AgE)[\w-]{30,}/,
    `sk-${notAfter("[a-z]", 3)}[\\w-]{24,}`,
    /xai-[A-Za-z0-9]{40,}/,
    /x(?:ox[abeprs]|app)-\d[\w-]{16,}/,
  ].map((shape) => typeof shape === "string" ? shape : shape.source).join("|"),
  "g",
);

const PRIVATE_KEY =
  /(-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[^]){0,16384})(?=(-----END)?)/g;
const KEY_LINE = /[A-Za-z0-9+/=]{40,}/;

const URL_PASSWORD = /(:\/\/([^\s:/"'`\\[]{0,128}):)([^\s/"'`\\]{1,256})(?=@[\w[$])/g;

/** A random value after an authorization scheme, after a flag such as `--token`, or as a URL's user. */
const ANNOUNCED = [
  /(B(?:earer|asic) |ion: (?:bearer|basic|[tT]oken) )([\w.~+/=-]{16,})/g,
  /(--(?:[a-z]{1,12}-)?(?:password|secret|token|api-key) ["']?)([\w.~+/=-]{16,})/g,
  /(:\/\/)([\w-]{20,128})(?=@\w)/g,
];

/** A value given to a name that ends like `password`, `secret`, `token` or `api_key`. */
const SECRET_NAME = [
  "assword|ASSWORD|asswd|ASSWD|_PASS|_PWD|Pwd|ecret|ECRET|oken|OKEN|_KEY_BASE|_key_base",
  "(?:[aA]pi|API|ccess|ecret|rivate|ccount|ole|ncryption|igning|aster)[_-]?[kK]ey",
  "(?:API|CCESS|ECRET|RIVATE|ROLE|NCRYPTION|IGNING|ASTER)_?KEY",
].join("|");
const ASSIGNMENT = new RegExp(
  String.raw`([:=](?<=(${SECRET_NAME})\\?["']?(?:: (?:string|str))?[ \t]{0,24}.)` +
    /(?:(?<=:)=|(?<==)>(?= ?["']))?[ \t]{0,24}(\\?["'`])?/.source + ")" +
    /([^\s"'`\\,;&<>(){}[\]]{8,})/.source,
  "g",
);

/** The shortest text that any shape matches. */
const SHORTEST = 8;

/**
 * Replaces anything shaped like a credential: issuers' tokens, private keys, passwords in URLs,
 * authorization headers, and values assigned to names such as `password`. Ordinary text and code
 * come back unchanged, and so does every line break. `path` is that of the file that `text` is.
 */
export function redactCredentials(text: string, path?: string): string {
  if (text.length < SHORTEST) return text;
  const keyless = text.replace(PRIVATE_KEY, hideKeyBody).replace(ISSUED_TOKEN, hideIssuedToken);
  const shaped = replacePasswords(keyless, REDACTED, path).replace(URL_PASSWORD, hideUrlPassword);
  return ANNOUNCED.reduce((rest, shape) => rest.replace(shape, hideRandomValue), shaped)
    .replace(ASSIGNMENT, hideAssignedValue);
}

/** Where a text holds what can only be a credential: a private key, or a token that its issuer marked. */
export function findSureCredentials(text: string): { start: number; what: string }[] {
  const keys = text.matchAll(PRIVATE_KEY).filter(([, , body]) => KEY_LINE.test(body!))
    .map(({ index }) => ({ start: index, what: "a private key" }));
  const tokens = text.matchAll(ISSUED_TOKEN).filter(([token]) => isSure(token))
    .map(({ index }) => ({ start: index, what: "an access token" }));
  return [...keys, ...tokens];
}

/** Whether a JSON web token is the kind that Supabase issues to servers. */
export function isServiceRoleToken(token: string): boolean {
  // Whole groups of four always decode, and the role is never in the last two bytes.
  const payload = /^eyJ[\w-]+\.((?:[\w-]{4})+)/.exec(token)?.[1] ?? "";
  const claims = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  // That of its local stack is printed in its manual.
  return claims.includes("service_role") && !claims.includes('"supabase-demo"');
}

function isSure(token: string): boolean {
  if (token.startsWith("eyJ")) return isServiceRoleToken(token);
  // Google's keys are made to be put in web pages and apps. Manuals fill theirs with one letter.
  if (/^AIza|EXAMPLE|(.)\1{7}/.test(token)) return false;
  return /^A[KS]IA[A-Z0-9]{16}$/.test(token) || looksRandom(token) || looksRandom(token.slice(-24));
}

function hideKeyBody(all: string, header: string, body: string, footer?: string): string {
  // Code that handles keys names the header without holding a key.
  if (!KEY_LINE.test(body)) return all;
  // With the footer cut off, what follows the key's last line is ordinary text.
  const shortest = footer ? 1 : 40;
  const hide = (run: string) => run[0] === "\\" || run.length < shortest ? run : REDACTED;
  return header + body.replace(/\\[nr]|[A-Za-z0-9/][A-Za-z0-9+/=]*|\+[A-Za-z0-9+/=]+/g, hide);
}

function hideIssuedToken(token: string): string {
  // Style sheets have long class names that start the same way, and code has long names.
  return /^sk(?:-[a-z]+\d{0,2})+$|^[a-z]+_[a-z]+(?:[A-Z][a-z]{2,}){2,}$/.test(token)
    ? token
    : REDACTED;
}

function hideRandomValue(all: string, start: string, value: string): string {
  return looksRandom(value) ? start + REDACTED : all;
}

function hideUrlPassword(all: string, start: string, user: string, password: string): string {
  // `postgres:postgres` is a default that every compose file repeats.
  return password === user || isPlaceholder(password) ? all : start + REDACTED;
}

function hideAssignedValue(
  all: string,
  start: string,
  name: string,
  quote: string | undefined,
  value: string,
  at: number,
  text: string,
): string {
  if (isPlaceholder(value)) return all;
  // People choose passwords, so those need not look random. Unquoted, one may be a variable.
  const isLiteral = quote !== undefined ||
    (name === name.toUpperCase() ? /^[:=]$|^: $/.test(start) : isInConnectionString(text, at));
  const isChosen = isLiteral && /^assw|pwd|_pass/i.test(name) && /\d/.test(value) &&
    /[a-z]/i.test(value);
  return isChosen || looksRandom(value) ? start + REDACTED : all;
}

function isInConnectionString(text: string, equalsAt: number): boolean {
  return /\w;(?:Password|Pwd)=$/.test(text.slice(Math.max(0, equalsAt - 10), equalsAt + 1));
}
