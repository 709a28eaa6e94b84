import type { Location } from "../../core/project/location.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { findSureCredentials } from "../../lib/text/credentials.ts";
import { isWordLike } from "../classify.ts";
import { knownSecrets } from "./known_secrets.ts";
import { type Occurrence, ValueMatcher } from "./value_matcher.ts";

/** A secret in a file. It never holds the value. */
export interface FoundSecret {
  /** Counted from 1. */
  line: number;
  /** Such as `the value of API_TOKEN` or `a private key`. */
  what: string;
  /** Its name, if it is a known value. */
  key?: string;
}

/**
 * A finder of what must not be committed: the project's known values as of now, and the shapes that
 * can only be credentials. It is given a file's path, with `/`, and its text.
 */
export function findSecrets(location: Location): (path: string, text: string) => FoundSecret[] {
  const matcher = new ValueMatcher(knownSecrets(location).filter((one) => !one.isDoubtful));
  return (path, text) => {
    const known = matcher.find(text).filter((one) => secretFileKind(path) || isMeant(text, one))
      .map(({ key, start }) => ({ start, what: `the value of ${key}`, key }));
    const found: FoundSecret[] = [];
    let [line, lineEnd] = [1, text.indexOf("\n")];
    const all = [...known, ...findSureCredentials(text)].sort((a, b) => a.start - b.start);
    for (const [at, { start, ...secret }] of all.entries()) {
      for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
      const last = found.at(-1);
      const isRepeat = start === all[at - 1]?.start ||
        last?.line === line && last.what === secret.what;
      if (!isRepeat) found.push({ line, ...secret });
    }
    return found;
  };
}

/** A password that is a plain word may be in a text by chance, unless it stands where one would. */
function isMeant(text: string, { start, end }: Occurrence): boolean {
  if (!isWordLike(text.slice(start, end))) return true;
  const before = text.slice(Math.max(0, start - 80), start);
  return /(?:pass|pw|pin|secret|token|key|auth|login|connect)[^\n]*[:=,(>"'`] *$/i.test(before) ||
    before.endsWith(":") && text[end] === "@";
}
