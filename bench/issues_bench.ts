// Search on real issue texts: `deno task bench issues --issues FILE --trees DIR`.
// FILE has a line of JSON for each issue: `id`, `repo`, `query` and `gold`. DIR/ID is a git checkout
// from before its fix. An issue whose gold file that checkout lacks is left out.
import { parseArgs } from "node:util";
import { scratch } from "../tests/support/scratch.ts";
import { loadIssues } from "./code/corpora.ts";
import { printLeaveOneOut } from "./code/fit.ts";
import { grade, type Graded, qualityColumns, RANK_HEADER } from "./code/quality.ts";
import { ours, serve } from "./code/systems.ts";
import { median, printTable, time } from "./measure.ts";

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { issues: { type: "string" }, trees: { type: "string" } },
});

if (!flags.issues || !flags.trees) console.log("Skipped: give --issues and --trees");
else {
  const corpora = await loadIssues(flags.issues, flags.trees);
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
