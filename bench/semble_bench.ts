// semble's ranks on the cases of `issues` and `code`, to set beside ours:
// `deno task bench semble --python PYTHON [--lexical]`, with `--issues FILE --trees DIR` or
// `--cases DIR --corpora DIR`. PYTHON has semble installed. `--lexical` is for where its model
// cannot be had. Files rank by their first chunk among its best sixty, with no limit of tokens.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { exec, scratch } from "../tests/support/scratch.ts";
import { type Corpus, loadCorpora, loadIssues } from "./code/corpora.ts";
import { RANK_HEADER, rankColumns } from "./code/quality.ts";
import { printTable } from "./measure.ts";

const text = { type: "string" } as const;
const { values: { python, lexical, issues, trees, cases, corpora } } = parseArgs({
  args: Deno.args,
  options: {
    python: text,
    issues: text,
    trees: text,
    cases: text,
    corpora: text,
    lexical: { type: "boolean" },
  },
});

async function ranksOf({ root, cases }: Corpus, home: string): Promise<number[]> {
  const args = [
    join(import.meta.dirname!, "code", "semble_ranks.py"),
    ...lexical ? ["--lexical"] : [],
  ];
  const stdin = JSON.stringify({ root, queries: cases.map(({ query }) => query) });
  const { code, stdout, stderr } = await exec(python!, args, {
    env: { ...Deno.env.toObject(), HOME: home },
    stdin,
  });
  if (code !== 0) throw new Error(`Cannot run semble in "${root}": ${stderr}`);
  return (JSON.parse(stdout) as string[][])
    .map((paths, at) => paths.findIndex((path) => cases[at]!.gold.includes(path)) + 1 || Infinity);
}

if (!python) console.log("Skipped: give --python and the cases");
else {
  await using folder = await scratch({}, { git: false });
  const all = issues
    ? await loadIssues(issues, trees!)
    : await loadCorpora(cases!, corpora!, folder.root);
  const ranks: number[] = [];
  for (const corpus of all) ranks.push(...await ranksOf(corpus, folder.home));
  printTable(["System", "Cases", ...RANK_HEADER], [
    [lexical ? "semble, without its model" : "semble", ranks.length, ...rankColumns(ranks)],
  ]);
}
