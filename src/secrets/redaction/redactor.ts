import { statIfPresent } from "../../lib/files.ts";
import type { Location } from "../../core/project/location.ts";
import { redactCredentials } from "../../lib/text/credentials.ts";
import { knownSecrets } from "./known_secrets.ts";
import { type Secret, ValueMatcher } from "./value_matcher.ts";

interface Cached {
  redact: (text: string) => string;
  /** The secrets that it was built from, as JSON. */
  source: string;
  stamps: Map<string, string>;
}

const cache = new Map<string, Cached>();

/**
 * The project's redactor as of now, for its known values and for credential shapes. While no file
 * that holds secrets has changed, asking costs one `stat` for each.
 */
export function redactorFor(location: Location): (text: string) => string {
  const name = `${location.root}\0${location.stateDir}`;
  const cached = cache.get(name);
  if (cached?.stamps.entries().every(([path, stamp]) => stampOf(path) === stamp)) {
    return cached.redact;
  }
  const stamps = new Map<string, string>();
  const secrets = knownSecrets(location, (path) => stamps.set(path, stampOf(path)));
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

function stampOf(path: string): string {
  const info = statIfPresent(path);
  if (!info) return "";
  const changedAt = Number(info.mtime);
  // A second change within one tick of the file system's clock would leave the stamp as it is.
  const tick = changedAt % 1000 === 0 ? 2000 : 20;
  if (Math.abs(Date.now() - changedAt) < tick) return crypto.randomUUID();
  return `${info.ino}:${info.size}:${changedAt}:${Number(info.ctime)}`;
}
