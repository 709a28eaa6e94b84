import type { Location } from "../../core/project/location.ts";
import { stampAt } from "../../lib/kept_result.ts";
import { isUnchanged } from "../../lib/stamp.ts";
import { redactCredentials } from "../../lib/text/credentials.ts";
import { isWordLike } from "../classify.ts";
import { findSecretFiles, type SearchTime } from "../env/search.ts";
import { knownSecrets } from "./known_secrets.ts";
import { type Secret, ValueMatcher } from "./value_matcher.ts";

/** A project's secrets, and a redactor for them. It is the same object while they stay the same. */
export interface Account {
  secrets: Secret[];
  redact: (text: string) => string;
}

interface Cached {
  account: Account;
  /** The files that it was read from, as one text, and the stamps of all that it depends on. */
  files: string;
  stamps: Map<string, number>;
}

const cache = new Map<string, Cached>();

/** The project's redactor as of now, for its known values and for credential shapes. */
export function redactorFor(location: Location, time?: SearchTime): (text: string) => string {
  return accountOf(location, time).redact;
}

/** The project's secrets as of now. While no file that holds any has changed, none is read. */
export function accountOf(location: Location, time: SearchTime = "due"): Account {
  const name = `${location.root}\0${location.stateDir}`;
  const cached = cache.get(name);
  const paths = findSecretFiles(location, time);
  const files = paths.join("\0");
  const isCurrent = cached?.files === files &&
    cached.stamps.entries().every(([path, stamp]) => isUnchanged(stampAt(path), stamp));
  if (isCurrent) return cached.account;

  const stamps = new Map<string, number>();
  const current = knownSecrets(location, (path) => stamps.set(path, stampAt(path)), paths);
  // A check may print an env file and then delete it, and a value that was just replaced may be live.
  const values = new Set(current.map(({ value }) => value));
  const gone = (cached?.account.secrets ?? [])
    .filter(({ value }) => !values.has(value) && !isWordLike(value));
  const secrets = [...current, ...gone];
  const isSame = JSON.stringify(secrets) === JSON.stringify(cached?.account.secrets);
  const account = isSame ? cached!.account : { secrets, redact: redactorOf(secrets) };
  cache.set(name, { account, files, stamps });
  return account;
}

/** A redactor for these values and for credential shapes. */
export function redactorOf(secrets: Secret[]): (text: string) => string {
  const matcher = new ValueMatcher(secrets);
  return (text) => redactCredentials(matcher.redact(text));
}
