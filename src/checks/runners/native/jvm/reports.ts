import { join, posix } from "node:path";
import { readProjectText } from "../../../../lib/files.ts";
import type { TestResult } from "../../../engine/proof/test_report.ts";
import { classesIn, classSources } from "../class_sources.ts";
import { type JunitCase, readJunit } from "../junit/xml.ts";
import { type Findings, numbered } from "../results.ts";

/** What a module's JUnit files say, with the properties of the JVM that ran its tests. */
export function readClassReports(root: string, reports: string[], sourceFolders: string[]) {
  const { fileOf } = classSources(root, sourceFolders);
  const properties = new Map<string, string>();
  const runs = reports.map((path): Findings => {
    const report = readJunit(join(root, path));
    if (typeof report === "string") return { tests: [], unloaded: [], endedEarly: path };
    report.properties.forEach((value, name) => properties.set(name, value));
    const owner = posix.basename(path, ".xml").replace(/^TEST-/, "");
    const tests = report.cases.map((test) => resultOf(test, fileOf(test.group) || fileOf(owner)));
    return { tests: numbered(tests), unloaded: [] };
  });
  return { runs, properties };
}

function resultOf({ name, group, status, message, details }: JunitCase, file: string): TestResult {
  // An argument without a `toString` is shown by its address.
  const own = name.replace(/(\/0x[0-9a-f]+)?@[0-9a-f]{5,8}\b/g, "").replace(/\(\)$/, "");
  const owner = /^[\w.$]+$/.test(group) ? group.split(".").at(-1)!.split("$") : [group];
  const frame = `(${posix.basename(file)}:`;
  const line = file && /^\d+/.exec(details.split(frame)[1] ?? "")?.[0];
  return {
    suite: file || group,
    name: [...owner, ...own ? [own] : []].join(" > "),
    title: own.replace(/^([\w$]+)[([{].*[)\]}]$/s, "$1") || owner.at(-1)!,
    file,
    status,
    message,
    place: line ? `${file}:${line}` : undefined,
  };
}

/** The classes that files declare, as paths such as `com/shop/CartTest`. */
function classPaths(root: string, files: string[]): string[] {
  return files.filter((file) => JVM_SOURCE.test(file)).flatMap((file) => {
    const text = readProjectText(root, file) ?? "";
    const folder = /^\s*package\s+([\w.]+)/m.exec(text)?.[1]?.replaceAll(".", "/") ?? "";
    return [...new Set(classesIn(text))].map((name) => posix.join(folder, name));
  });
}

/** Matches the name of a source file for the JVM. */
const JVM_SOURCE = /\.(java|kt|groovy|scala)$/;

/**
 * The classes to run for `only`, or `undefined` for all: a fixture or a base class says nothing of
 * which tests use it.
 */
export function classesToRun(root: string, only?: string[]): string[] | undefined {
  const isShared = (file: string) =>
    !JVM_SOURCE.test(file) ||
    /^(public )?(abstract class|open class|interface) /m.test(readProjectText(root, file) ?? "");
  return !only || only.some(isShared) ? undefined : classPaths(root, only);
}
