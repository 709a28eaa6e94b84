import { isServiceRoleToken, redactCredentials } from "../lib/text/credentials.ts";
import { isPlaceholder, isStockValue, looksRandom } from "../lib/text/value_shapes.ts";
import { partsOf, passwordsIn } from "./parts.ts";
import { catalogueEntry } from "./providers.ts";

/** A key's name in the vault. */
export const KEY_NAME = /^[A-Z][A-Z0-9_]{1,63}$/;

/** Frameworks copy variables with these prefixes into what the browser downloads. */
export const PUBLIC_PREFIX = /^(?:(?:NEXT_|NUXT_|EXPO_)?PUBLIC|VITE|REACT_APP|GATSBY)_/;

const NEVER_PUBLIC =
  /(?:^|_)(?:SECRET|PASSWORD|PASSWD|PASSPHRASE|PRIVATE_KEY|SERVICE_ROLE)(?:$|_(?:ACCESS_)?KEY|_TOKEN)/i;
const PASSWORD_WORD = "(?<!BY|COM|PROXY_)PASS(?:WORD|WD|PHRASE|CODE)?|_PWD|(?:^|_)(?:PW|PIN|PSK)";
const SECRET_WORD =
  `${PASSWORD_WORD}|SECRET|TOKEN|CREDENTIALS?|CREDS|SALT|PEPPER|MNEMONIC|(?:SEED|RECOVERY)_?PHRASE`;
const VARIANT = "(?:_?\\d+|_(?:PROD|DEV|STAG|TEST|LIVE|LOCAL|OLD|NEW|PREV|BACKUP)[A-Z]*)?$";
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})S?\\d*(?:_|$)`, "i");
/** Names that end in what they hold, so that any value is a secret: not so `PASSWORD_HASHER`. */
const HOLDER_NAME = new RegExp(
  `(?:${SECRET_WORD}|(?:SECRET|API|PRIVATE|ENCRYPTION|SIGNING|MASTER|JWT|HMAC|AES)_?KEY)${VARIANT}`,
  "i",
);
const PASSWORD_NAME = new RegExp(`(?:${PASSWORD_WORD})${VARIANT}`, "i");
const KEY_LIKE_NAME = /(?:KEY|DSN|AUTH)S?(?:_|$)/i;
const PUBLISHED_NAME = /(?:^|_)(?:PUBLIC_KEY|PUBLISHABLE|ANON_KEY|SITE_KEY)/i;
const SETTING_NAME =
  /(?:^|_)(?:ENV|REGION|PORT|HOST|DOMAIN|NAME|USER|MODE|LEVEL|MODEL|PATH|FILE|DIR|SOCK|TTL|TYPE|ENABLED|PROVIDER|BUCKET)$/i;
/** Names that say something about a secret, such as `TOKEN_HEADER`, and do not hold one. */
const ASPECT_NAME =
  /_(?:EXPIR[A-Z]+(?:_IN|_AT)?|LIFETIME|TIMEOUT|AGE|MS|SECONDS|MINUTES|HOURS|DAYS|LENGTH|LIMIT|ROUNDS|HEADER|PREFIX|ALGO(?:RITHM)?|METHOD|STRATEGY|POLICY|SCOPES?|ISSUER|AUDIENCE|UR[LI]|ENDPOINT|ROUTE|TABLE|HASHER|STORE|BACKEND|DRIVER)$/i;
const IDENTIFIER_NAME = /(?:^|_)(?:ID|SHA|COMMIT|HASH|REF|REVISION|VERSION|RELEASE|TAG)$/i;
/** A host, with or without a port, or an email address. */
const HOST = /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+[a-z]{2,12}(?::\d+)?$/;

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
  return isServiceRoleToken(value) || value.includes("PRIVATE KEY-----") ||
    !passwordsIn(value).every(isOrdinary);
}

/** Whether a value is in so much ordinary text that hiding it would hide nothing, such as `true`. */
export function isOrdinary(value: string): boolean {
  return value.length < (/[a-z]/i.test(value) && /[\d!@#$%^&*]/.test(value) ? 5 : 6) ||
    isStockValue(value) || /^\d+(?:\.\d+)+$|^10+$/.test(value) ||
    /^\w+:\/\/(?:localhost|127\.0\.0\.1)(?::\d+)?\/?$/.test(value);
}

/** Whether a value is one word or number. It is a secret only under a name that says so. */
export function isWordLike(value: string): boolean {
  return /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|\d{1,9}|.{0,5})$/.test(value);
}

/**
 * Whether a value, or the password in it, is plain words such as `dev-secret`. Where a template also
 * has it, it is a default that was copied from there, not a secret that leaked into it.
 */
export function looksMadeUp(value: string): boolean {
  return /^[a-z]{1,16}(?:[_ .-][a-z]{1,16})*[_-]?\d{0,4}!?$/.test(passwordsIn(value)[0] ?? value);
}

/** Whether a value in the vault is redacted. Having been put there, it is unless it is harmless. */
export function isStoredSecret(key: string, value: string): boolean {
  if (kindOf(key, value) === "public" || isOrdinary(value)) return false;
  return !isWordLike(value) || (/^\d+$/.test(value) ? PASSWORD_NAME : HOLDER_NAME).test(key);
}

/** Whether a variable that lies among plain settings, as in an env file, is a secret. */
export function isFoundSecret(name: string, value: string): boolean {
  const key = name.replace(/[.-]|(?<=[a-z])(?=[A-Z])/g, "_");
  if (!isStoredSecret(key, value)) return false;
  if (grantsServerAccess(value)) return true;
  // An address is a secret only if a part of it is, as with a webhook's.
  if (/^[\w+:]+:\/\//.test(value)) return partsOf(value).some((part) => !isOrdinary(part));
  if (/^[.~]?\/[\w.-]+\/[\w./-]+$/.test(value)) return value.split("/").some(looksRandom);
  if (HOLDER_NAME.test(key)) return true;
  if (/AUTH$/i.test(key) && /^[\w.@-]+:(?!\d+$)[^\s:]{6,}$/.test(value)) return true;
  if (HOST.test(value)) return false;
  if (looksRandom(value)) return !IDENTIFIER_NAME.test(key);
  if (ASPECT_NAME.test(key) || /\s/.test(value.replace(/^(?:Bearer|Basic) /, ""))) return false;
  if (SECRET_NAME.test(key) && !looksMadeUp(value)) return /[\d!@#$%^&*]|[a-z][A-Z]/.test(value);
  return (SECRET_NAME.test(key) || KEY_LIKE_NAME.test(key)) && !isPlaceholder(value) &&
    (/\d/.test(value) && value.length > 8 || value.length >= 20);
}

/** Whether browsers get a variable that would else be a secret, such as `VITE_MAPS_API_KEY`. */
export function isPublishedKey(key: string, value: string): boolean {
  const name = key.replace(PUBLIC_PREFIX, "");
  return name !== key && HOLDER_NAME.test(name) && !isWordLike(value) && isFoundSecret(name, value);
}

/** Whether a variable of our own process is a secret. Paths and session ids are not. */
export function isInheritedSecret(key: string, value: string): boolean {
  const isNamed = SECRET_NAME.test(key) || KEY_LIKE_NAME.test(key);
  return (isNamed || passwordsIn(value).length > 0) && isFoundSecret(key, value);
}
