import type { CheckDefinition, Checks } from "../engine/definition.ts";
import { isStaticCheck } from "../proof/change.ts";

/** Commands that leave files behind, which a check beside them could find half written. */
const MAY_WRITE =
  /\b(?:build|compile|generate|codegen|install|make|cargo|mvnw?|gradlew?|dotnet)\b|--(?:fix|write)\b|\btsc\b(?!.*--noEmit)/;

/**
 * The checks that may run beside the others: those that the config says so of and, where no check
 * is known or likely to write files, those that only read the code. Two test suites may share a
 * port or a database, so they take turns.
 */
export function checksToRunAside(checks: Checks, writers: Set<string>): string[] {
  const writes = ([name, { command, scripts }]: [string, CheckDefinition]) =>
    writers.has(name) ||
    [name, command, ...Object.values(scripts)].some((text) => MAY_WRITE.test(text));
  const entries = Object.entries(checks);
  const isQuiet = !entries.some(writes);
  const aside = entries
    .filter(([name, { sideBySide }]) => sideBySide ?? (isQuiet && isStaticCheck(name)))
    .map(([name]) => name);
  // One of them may as well take the place of the others.
  return aside.length === entries.length ? aside.slice(1) : aside;
}
