// Checks the graph's edges against independent oracles: the TypeScript compiler on mongodb, and
// Python's `ast` and import machinery on Sphinx. It needs npm, and Python 3.11 or later with pip.
// `--typescript DIR` and `--python PACKAGE_DIR` check other code; `--differences` lists every
// disagreement.
import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_ROOT } from "../embedded.ts";
import { codeGraph } from "../src/code/engine/graph/code_graph.ts";
import { existingIndex } from "../src/code/engine/index/open.ts";
import { statIfPresent } from "../src/lib/files.ts";
import { engineContext } from "../tests/support/engine.ts";
import { scratch } from "../tests/support/scratch.ts";
import { compilerEdges } from "./imports/typescript_oracle.ts";
import { installPeer, printTable } from "./measure.ts";

const LEAST_PRECISION = 0.99;
const LEAST_RECALL = 0.95;

const { values } = parseArgs({
  args: Deno.args,
  options: {
    typescript: { type: "string" },
    python: { type: "string" },
    differences: { type: "boolean" },
  },
});

async function python(...args: string[]): Promise<string> {
  const { success, stdout } = await new Deno.Command("python3", { args, stderr: "inherit" })
    .output();
  if (!success) throw new Error(`Cannot run python3 ${args.join(" ")}`);
  return new TextDecoder().decode(stdout);
}

async function installSphinx(): Promise<string> {
  const target = join(ASSET_ROOT, ".cache", "peers", "sphinx-9-0-4");
  if (!statIfPresent(target)) {
    await python(
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-deps",
      "--target",
      target,
      "sphinx==9.0.4",
    );
  }
  return join(target, "sphinx");
}

/** Indexes a copy of a folder with the executable, and reads the edges of the files that match. */
async function ourEdges(folder: string, wanted: RegExp) {
  await using project = await scratch({}, { name: basename(folder) });
  await cp(folder, project.root, { recursive: true });
  await project.json(["index"]);
  using context = await engineContext(project.root);
  const index = existingIndex(context)!;
  const graph = codeGraph(context, index);
  const edges = {
    imports: new Set<string>(),
    resolved: new Set<string>(),
    calls: new Set<string>(),
  };
  for (const path of index.paths().filter((path) => wanted.test(path))) {
    for (const edge of graph.importsOf(path)) {
      if (wanted.test(edge.path)) edges.imports.add(`${path} -> ${edge.path}`);
    }
    for (const from of [undefined, ...graph.definitions.of(path).keys()]) {
      for (const callee of graph.calleesOf(path, from)) {
        if (callee.path === path) continue;
        const edge = `${path} -> ${callee.path}:${index.spans(callee.path)[callee.symbol!]!.name}`;
        edges.calls.add(edge);
        if (callee.resolved) edges.resolved.add(edge);
      }
    }
  }
  return edges;
}

function compare(label: string, ours: Set<string>, truth: Set<string>) {
  if (values.differences) {
    for (const edge of ours.difference(truth)) console.log(`${label}, extra: ${edge}`);
    for (const edge of truth.difference(ours)) console.log(`${label}, missed: ${edge}`);
  }
  const agreed = ours.intersection(truth).size;
  return {
    label,
    truth: truth.size,
    ours: ours.size,
    precision: agreed / ours.size,
    recall: agreed / truth.size,
  };
}

const typescript = await Deno.realPath(
  values.typescript ?? join(await installPeer("mongodb@6.0.0"), "mongodb", "src"),
);
const pythonPackage = await Deno.realPath(values.python ?? await installSphinx());
const compiler = compilerEdges(typescript);
const ours = await ourEdges(typescript, /\.tsx?$/);
const oracle = await python(
  join(import.meta.dirname!, "imports", "python_imports.py"),
  pythonPackage,
);
const name = values.typescript ? basename(typescript) : "mongodb";
const imports = [
  compare(`Imports, ${name}`, ours.imports, compiler.imports),
  compare(
    `Imports, ${basename(pythonPackage)}`,
    (await ourEdges(pythonPackage, /\.py$/)).imports,
    new Set(JSON.parse(oracle)),
  ),
];
const calls = [
  compare(`Resolved calls between files, ${name}`, ours.resolved, compiler.calls),
  compare(`With guessed calls, ${name}`, ours.calls, compiler.calls),
];
printTable(
  ["Edges", "Oracle", "GraphyLoop", "Precision", "Recall"],
  [...imports, ...calls].map((
    row,
  ) => [row.label, row.truth, row.ours, row.precision.toFixed(3), row.recall.toFixed(3)]),
);
if (
  !imports.every(({ precision, recall }) => precision >= LEAST_PRECISION && recall >= LEAST_RECALL)
) {
  console.error(
    `Imports must reach a precision of ${LEAST_PRECISION} and a recall of ${LEAST_RECALL}`,
  );
  Deno.exitCode = 1;
}
