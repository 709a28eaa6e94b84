import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { join } from "node:path";
import { readTextIfPresent, statIfPresent } from "../../../../lib/files.ts";
import { decodeLossily } from "../../../../lib/text/decode.ts";
import type { TestStatus } from "../../../engine/proof/test_report.ts";
import { failureText } from "../results.ts";

/** XML forbids these, and runners copy them from tests' output all the same. */
const FORBIDDEN =
  // deno-lint-ignore no-control-regex
  /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*([0-8bcef]|1[\da-f]));/gi;
const FRAME = /^\s+at |^\S+:\d+(:in .*)?$/m;

/** A `testcase` element. */
export interface JunitCase {
  name: string;
  /** Its `classname`, or else its suite's name. */
  group: string;
  file?: string;
  line?: number;
  status: TestStatus;
  message?: string;
  /** All that its failure says, with the stack. */
  details: string;
}

/** What a JUnit file holds. */
export interface JunitReport {
  cases: JunitCase[];
  properties: Map<string, string>;
  /** Whether a suite counts failures that are none of its tests'. */
  hasLooseFailure: boolean;
}

/** Reads a JUnit file. Returns the reason instead if it is not well formed. */
export function readJunit(path: string): JunitReport | string {
  const report: JunitReport = { cases: [], properties: new Map(), hasLooseFailure: false };
  const visit = (element: XmlElement, suite: Record<string, string>) => {
    const { name, attributes } = element;
    if (name === "testcase") return report.cases.push(caseOf(element, suite));
    if (name === "property") report.properties.set(attributes.name!, attributes.value ?? "");
    const start = report.cases.length;
    for (const child of childrenOf(element)) visit(child, { ...suite, ...attributes });
    if (Number(attributes.failures) > 0 || Number(attributes.errors) > 0) {
      report.hasLooseFailure ||= !report.cases.slice(start).some(({ status }) =>
        status === "failed"
      );
    }
  };
  try {
    const text = (readTextIfPresent(path, decodeLossily) ?? "").replace(FORBIDDEN, "");
    visit(parseXml(text, { ignoreUndefinedEntities: true }).root!, {});
    return report;
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    return error.message.split("\n")[0]!;
  }
}

const childrenOf = ({ children }: XmlElement) =>
  children.filter((child) => child instanceof XmlElement);

function caseOf(element: XmlElement, suite: Record<string, string>): JunitCase {
  const { name = "", classname, file = suite.file, line, status = "" } = element.attributes;
  const children = childrenOf(element);
  const failure = children.find(({ name }) => name === "failure" || name === "error");
  const isSkipped = children.some(({ name }) => name === "skipped") ||
    /^(notrun|skipped|disabled)$/i.test(status);
  const { message, type } = failure?.attributes ?? {};
  return {
    name,
    group: classname || (suite.name ?? ""),
    file,
    line: Number(line) || undefined,
    status: failure ? "failed" : isSkipped ? "skipped" : "passed",
    message: failure && failureText(message || failure.text.split(FRAME)[0] || (type ?? "")),
    details: failure?.text ?? "",
  };
}

/** Notes the files that `list` finds. Returns what lists those that were written since. */
export function watchReports(root: string, list: () => string[]): () => string[] {
  const stamp = (path: string) => {
    const { mtime, ctime, size, ino } = statIfPresent(join(root, path)) ?? {};
    return `${Number(mtime)} ${Number(ctime)} ${size} ${ino}`;
  };
  const before = new Map(list().map((path) => [path, stamp(path)]));
  return () => list().filter((path) => before.get(path) !== stamp(path));
}
