import { isPlaceholder, looksRandom, redactCredentials } from "../lib/text/credentials.ts";
import { catalogueEntry } from "./providers.ts";

/** A key's name in the vault. */
export const KEY_NAME = /^[A-Z][A-Z0-9_]{1,63}$/;

/** Frameworks copy variables with these prefixes into what the browser downloads. */
export const PUBLIC_PREFIX = /^(?:(?:NEXT_|NUXT_|EXPO_)?PUBLIC|VITE|REACT_APP|GATSBY)_/;

const NEVER_PUBLIC =
  /(?:^|_)(?:SECRET|PASSWORD|PASSWD|PASSPHRASE|PRIVATE_KEY|SERVICE_ROLE)(?:$|_(?:ACCESS_)?KEY|_TOKEN)/i;
const SECRET_NAME =
  /(?:SECRET|TOKEN|(?<!BY|COM)PASS(?:WORD|WD|PHRASE)?|_PWD|CREDENTIAL|SALT|PEPPER)S?(?:_|$)/i;
const KEY_LIKE_NAME = /(?:KEY|DSN|AUTH)S?(?:_|$)/i;
const PUBLISHED_NAME = /(?:^|_)(?:PUBLIC_KEY|PUBLISHABLE|ANON_KEY|SITE_KEY)/i;
const SETTING_NAME =
  /(?:^|_)(?:ENV|REGION|PORT|HOST|DOMAIN|NAME|USER|MODE|LEVEL|MODEL|PATH|FILE|DIR|SOCK|TTL|TYPE|ENABLED|PROVIDER|BUCKET)$/i;
/** Names that say something about a secret, such as `TOKEN_HEADER`, and do not hold one. */
const ASPECT_NAME =
  /_(?:EXPIR[A-Z]+(?:_IN|_AT)?|LIFETIME|TIMEOUT|AGE|MS|SECONDS|MINUTES|HOURS|DAYS|LENGTH|LIMIT|ROUNDS|HEADER|PREFIX|ALGO(?:RITHM)?|METHOD|STRATEGY|POLICY|SCOPES?|ISSUER|AUDIENCE|UR[LI]|ENDPOINT|ROUTE|TABLE)$/i;
const IDENTIFIER_NAME = /(?:^|_)(?:ID|SHA|COMMIT|HASH|REF|REVISION|VERSION|RELEASE|TAG)$/i;
const STAND_IN = /^(?:\$[A-Z_]+|(?:your|change|replace)(?:[_-][\w-]*|[a-z]*)|x+)$/i;
const URL_WITH_PASSWORD = /^[\w+:.-]+:\/\/[^\s:/]*:([^\s/]+)@/;

/** Whether a value may be shown. What the catalogue does not know is guarded like a secret. */
export type Kind = "public" | "secret" | "unknown";

/** The kind of a key, given its value if it has one. */
export function kindOf(key: string, value = ""): Kind {
  if (grantsServerAccess(value)) return "secret";
  const known = catalogueEntry(key.replace(PUBLIC_PREFIX, ""));
  if (known) return known.kind;
  const isSetting = SETTING_NAME.test(key) && !looksRandom(value);
  if (NEVER_PUBLIC.test(key) && !isSetting) return "secret";
  if (isSetting || PUBLIC_PREFIX.test(key) || PUBLISHED_NAME.test(key)) return "public";
  return SECRET_NAME.test(key) || /KEY$/.test(key) ? "secret" : "unknown";
}

/** Whether a value is of a form that is never meant for a browser, whatever its key is called. */
export function grantsServerAccess(value: string): boolean {
  if (/^(?:sb_secret_|sbp_|[rs]k_(?:live|test)_|sk-|whsec_|gh[ps]_|github_pat_)/.test(value)) {
    return redactCredentials(value) !== value;
  }
  // Whole groups of four always decode, and the role is never in the last two bytes.
  const payload = /^eyJ[\w-]+\.((?:[\w-]{4})+)/.exec(value)?.[1] ?? "";
  const claims = new TextDecoder().decode(
    Uint8Array.fromBase64(payload, { alphabet: "base64url" }),
  );
  return claims.includes("service_role") || value.includes("PRIVATE KEY-----") ||
    !isOrdinary(passwordIn(value) ?? "");
}

/** The password in a connection string, as it is written there. */
export function passwordIn(value: string): string | undefined {
  return URL_WITH_PASSWORD.exec(value)?.[1];
}

/** Whether a value could as well be a word, number or address in any text, such as `true`. */
export function isOrdinary(value: string): boolean {
  return value.length < 6 ||
    /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|[\d.]{1,9}|127\.0\.0\.1|\$\{\w+\}|<[\w -]+>)$/.test(value) ||
    /^\w+:\/\/(?:localhost|127\.0\.0\.1)(?::\d+)?\/?$/.test(value);
}

/**
 * Whether a value, or the password in it, is plain words such as `dev-secret`. Where a template also
 * has it, it is a default that was copied from there, not a secret that leaked into it.
 */
export function looksMadeUp(value: string): boolean {
  return /^[a-z]{1,16}(?:[_ .-][a-z]{1,16})*[_-]?\d{0,4}!?$/.test(passwordIn(value) ?? value);
}

/** Whether a value in the vault is redacted. Having been put there, it is unless it is harmless. */
export function isStoredSecret(key: string, value: string): boolean {
  return kindOf(key, value) !== "public" && !isOrdinary(value);
}

/** Whether a variable that lies among plain settings, as in an env file, is a secret. */
export function isFoundSecret(key: string, value: string): boolean {
  if (!isStoredSecret(key, value)) return false;
  if (grantsServerAccess(value)) return true;
  // An address is a secret only if a part of it is, as with a webhook's.
  if (/^(?:[\w+]+:\/\/|[.~]?\/[\w.-]+\/[\w./-]+$)/.test(value)) {
    const parts = value.replace(/^[\w+]+:\/\/(?:([^/@]*)@)?[^/]*/, "$1").split(/[/?&=]/);
    return parts.some(looksRandom);
  }
  if (looksRandom(value)) return !IDENTIFIER_NAME.test(key);
  if (ASPECT_NAME.test(key) || STAND_IN.test(value)) return false;
  if (SECRET_NAME.test(key)) return true;
  return KEY_LIKE_NAME.test(key) && !isPlaceholder(value) &&
    (/\d/.test(value) || value.length >= 20);
}

/** Whether a variable of our own process is a secret. Paths and session ids are not. */
export function isInheritedSecret(key: string, value: string): boolean {
  const isNamed = SECRET_NAME.test(key) || KEY_LIKE_NAME.test(key);
  return (isNamed || passwordIn(value) !== undefined) && isFoundSecret(key, value);
}
