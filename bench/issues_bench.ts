// Search on real issue texts: `deno task bench issues --issues FILE --trees DIR`.
// FILE has a line of JSON for each issue: `id`, `repo`, `query` and `gold`. DIR/ID is a git checkout
// from before its fix. An issue whose gold file that checkout lacks is left out.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { git } from "../src/lib/git.ts";
import { nulSeparated } from "../src/lib/text/nul_separated.ts";
import { scratch } from "../tests/support/scratch.ts";
import type { Case, Corpus } from "./code/corpora.ts";
import { printLeaveOneOut } from "./code/fit.ts";
import { grade, type Graded, qualityColumns, RANK_HEADER } from "./code/quality.ts";
import { ours, serve } from "./code/systems.ts";
import { median, printTable, time } from "./measure.ts";

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { issues: { type: "string" }, trees: { type: "string" } },
});

async function corporaOf(file: string, trees: string): Promise<Corpus[]> {
  const issues: (Case & { id: string; repo: string })[] = Deno.readTextFileSync(file).trim()
    .split("\n").map((line) => JSON.parse(line));
  const corpora: Corpus[] = [];
  for (const [root, own] of Map.groupBy(issues, ({ id }) => Deno.realPathSync(join(trees, id)))) {
    const paths = nulSeparated(await git(root, ["ls-files", "-zco", "--exclude-standard"]));
    const cases = own.filter(({ gold }) => gold.some((path) => paths.includes(path)));
    corpora.push({ name: own[0]!.repo, root, paths, cases });
  }
  return corpora;
}

if (!flags.issues || !flags.trees) console.log("Skipped: give --issues and --trees");
else {
  const corpora = await corporaOf(flags.issues, flags.trees);
  await using home = await scratch({}, { git: false });
  const system = ours(home.home);
  const [answers, times]: [Graded[], number[]] = [[], []];
  for (const corpus of corpora) {
    await using server = await serve(system, corpus.root);
    while ((await server.ask("warm up")).includes("Partial answer"));
    for (const issue of corpus.cases) {
      let answer = "";
      times.push(await time(async () => answer = await server.ask(issue.query)));
      answers.push(grade(system, corpus, issue, answer));
    }
  }
  printTable(["System", "Issues", ...RANK_HEADER, "Shown", "Median tokens", "Most", "Median ms"], [
    [system.name, answers.length, ...qualityColumns(answers), median(times)],
  ]);
  await printLeaveOneOut(corpora);
}
