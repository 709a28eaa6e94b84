import { isTestPath } from "../graph/test_paths.ts";
import { formatOf } from "../parsing/file_text.ts";
import type { CodeIndex, IndexedFile } from "../index/code_index.ts";

/** What a file is for. */
export type FilePurpose =
  | "source"
  | "test"
  | "example"
  | "benchmark"
  | "vendored"
  | "generated"
  | "document"
  | "changelog"
  | "other";

/**
 * How likely each kind of file is to be what a task is about, and the words of a query that ask
 * for it. Tests, manuals and changelogs repeat a feature's words more often than its code does.
 */
const PURPOSES: Record<FilePurpose, { prior: number; askedFor?: RegExp }> = {
  source: { prior: 1 },
  test: { prior: 0.35, askedFor: /\b(tests?|fixtures?|tested)\b/i },
  example: { prior: 0.4, askedFor: /\b(examples?|demos?)\b/i },
  benchmark: { prior: 0.4, askedFor: /\bbench(marks?|es)?\b/i },
  vendored: { prior: 0.3, askedFor: /\bvendor(ed)?\b/i },
  generated: { prior: 0.4, askedFor: /\b(generated files?|typings)\b/i },
  document: {
    prior: 0.5,
    askedFor: /\b(docs|document(ation|ed)|readme|guide|tutorial|adr|how (to|do i))\b/i,
  },
  changelog: { prior: 0.25, askedFor: /\b(changelog|release notes)\b/i },
  other: {
    prior: 0.5,
    askedFor: /\b(ci|docker(file)?|ya?ml|toml|sql|stylesheet|translations?)\b/i,
  },
};

/** A report's sample resembles tests and tutorials, and it speaks of them without asking for them. */
const IN_A_REPORT = { power: 1.3, named: 0.6 };

/** What lives with tests without being one. */
const TEST_SUPPORT =
  /(^|[/._-])_*(tests?|testdata|e2e|mocks|fixtures?|snapshots)_*\/|(^|\/)(specs?\/|conftest\.py$)/;

const BY_PATH: [FilePurpose, RegExp][] = [
  [
    "vendored",
    /(^|\/)(_?vendor(ed)?|third[-_]?party|c?extern|externals|bower_components|\.yarn)\//i,
  ],
  ["test", TEST_SUPPORT],
  [
    "example",
    /^((?!src\/)[^/]+\/){0,3}(_?examples?|samples?|demos?|tutorials?|galleries|playground)\//i,
  ],
  ["benchmark", /(^|\/)bench(marks?|es)?\//i],
  [
    "changelog",
    /(^|\/)(change(s|log)|history|news|release[-_]?notes|releases)(\.(md|rst|txt|adoc))?$|(^|\/)(\.?change(s|logs?|sets?)(\.d)?|release[-_]?notes|releases)\/.*\.(md|rst|txt|adoc)$/i,
  ],
  [
    "generated",
    /\.pb(\.gw)?\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|[._](gen|generated|g|designer)\.\w+$|(^|\/)((\w+-)?dist|_*generated_*|locales?)\/|\.d\.[cm]?ts$|\.pot?$/i,
  ],
];

/** What a file is for, by its path. */
export function purposeOf({ path, language }: Pick<IndexedFile, "path" | "language">): FilePurpose {
  if (isTestPath(path)) return "test";
  const purpose = BY_PATH.find(([, pattern]) => pattern.test(path))?.[0];
  if (purpose) return purpose;
  if (language) return /^(docs?([-_]\w+)?|website)\//.test(path) ? "example" : "source";
  if (formatOf(path) !== "plain") return "document";
  return UNPARSED_SOURCE.test(path) ? "source" : "other";
}

const UNPARSED_SOURCE = /\.(exs?|erl|hs|ml|lua|zig|nim|jl|r|pl|pm|mm?|clj|groovy|fs|sol|pyx|tf)$/i;

/** The factor that each purpose's scores get for a query. */
export function priorsFor(query: string, isReport = false): Record<FilePurpose, number> {
  const entries = Object.entries(PURPOSES).map(([purpose, { prior, askedFor }]) => {
    if (askedFor?.test(query)) return [purpose, isReport ? Math.max(prior, IN_A_REPORT.named) : 1];
    return [purpose, isReport ? prior ** IN_A_REPORT.power : prior];
  });
  return Object.fromEntries(entries);
}

const purposes = new WeakMap<CodeIndex, FilePurpose[]>();
/** An edit makes a new index, in which nearly every file stands where it stood. */
let last: { files: readonly IndexedFile[]; purposes: FilePurpose[] } | undefined;

/** What each file of an index is for, by its position. */
export function purposesOf(index: CodeIndex): FilePurpose[] {
  return purposes.getOrInsertComputed(index, ({ files }) => {
    const earlier = last;
    const own = files.map((file, at) => {
      const before = earlier?.files[at];
      const isSame = before?.path === file.path && before.language === file.language;
      return isSame ? earlier!.purposes[at]! : purposeOf(file);
    });
    last = { files, purposes: own };
    return own;
  });
}
