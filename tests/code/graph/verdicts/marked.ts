import { assert, assertEquals } from "@std/assert";
import { codeGraph } from "../../../../src/code/engine/graph/code_graph.ts";
import { withIndex } from "../../../../src/code/engine/index/open.ts";
import { engineContext } from "../../../support/engine.ts";
import { scratch } from "../../../support/scratch.ts";

const MARK = /(?:\/\/|#) (\w+):(.*)$/;

/**
 * Checks each line that ends in a comment such as `// run: Job.run Task.run?`. That says which
 * symbols the line's `run` means, and with "?" which it may mean. All others must be ruled out.
 * A symbol that shares its full name with another has its file or, in one file, its line after "@".
 */
export async function assertMarks(files: Record<string, string>) {
  await using project = await scratch(files, { git: false });
  using context = await engineContext(project.root, `${project.dir}/state`);
  const graph = codeGraph(context, await withIndex(context, { exclude: [] }, ({ index }) => index));
  const { definitions } = graph;
  const [found, expected] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    text.split("\n").forEach((code, at) => {
      const [, name, marks] = MARK.exec(code) ?? [];
      if (!name) return;
      const references = graph.referencesIn(path, name)
        .filter(({ line, again = [] }) => [line, ...again].includes(at + 1));
      const named = definitions.filesDefining(name).flatMap((it) => definitions.inFile(it, name));
      assert(references.length > 0 && named.length > 0, `Nothing to judge in ${path}: ${code}`);
      const judged = named.flatMap((symbol) => {
        const verdicts = references.map((it) => graph.verdictOn(path, it, symbol));
        const full = definitions.fullName(symbol);
        const twins = named.filter((other) => definitions.fullName(other) === full);
        const place = twins.every((it) => it.path === symbol.path)
          ? symbol.symbol.startLine
          : symbol.path;
        const label = twins.length > 1 ? `${full}@${place}` : full;
        return verdicts.includes("this") ? label : verdicts.includes("unknown") ? `${label}?` : [];
      });
      const line = `${path}: ${code.replace(MARK, "").trim()} ->`;
      found.push([line, ...judged.sort()].join(" "));
      expected.push([line, ...marks.split(" ").filter(Boolean).sort()].join(" "));
    });
  }
  assert(expected.length > 0);
  assertEquals(found, expected);
}
