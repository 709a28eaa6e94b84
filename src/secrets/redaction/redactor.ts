import { statIfPresent } from "../../lib/files.ts";
import type { Location } from "../../core/project/location.ts";
import { isUnchanged, stampOf } from "../../lib/stamp.ts";
import { redactCredentials } from "../../lib/text/credentials.ts";
import { knownSecrets } from "./known_secrets.ts";
import { type Secret, ValueMatcher } from "./value_matcher.ts";

interface Cached {
  redact: (text: string) => string;
  /** The secrets that it was built from, as JSON. */
  source: string;
  stamps: Map<string, number>;
}

const ABSENT = -1;
const cache = new Map<string, Cached>();

/**
 * The project's redactor as of now, for its known values and for credential shapes. While no file
 * that holds secrets has changed, asking costs one `stat` for each.
 */
export function redactorFor(location: Location): (text: string) => string {
  const name = `${location.root}\0${location.stateDir}`;
  const cached = cache.get(name);
  if (cached?.stamps.entries().every(([path, stamp]) => isUnchanged(stampAt(path), stamp))) {
    return cached.redact;
  }
  const stamps = new Map<string, number>();
  const secrets = knownSecrets(location, (path) => stamps.set(path, stampAt(path)));
  const source = JSON.stringify(secrets);
  const redact = cached?.source === source ? cached.redact : redactorOf(secrets);
  cache.set(name, { redact, source, stamps });
  return redact;
}

/** A redactor for these values and for credential shapes. */
export function redactorOf(secrets: Secret[]): (text: string) => string {
  const matcher = new ValueMatcher(secrets);
  return (text) => redactCredentials(matcher.redact(text));
}

function stampAt(path: string): number {
  const info = statIfPresent(path);
  return info ? stampOf(info) : ABSENT;
}
