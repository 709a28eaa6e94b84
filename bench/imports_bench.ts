// Checks the graph's imports against independent oracles: the TypeScript compiler on mongodb, and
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
import { compilerImports } from "./imports/typescript_oracle.ts";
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

/** Indexes a copy of a folder with the executable, and reads the imports of the files that match. */
async function ourImports(folder: string, wanted: RegExp) {
  await using project = await scratch({}, { name: basename(folder) });
  await cp(folder, project.root, { recursive: true });
  await project.json(["index"]);
  using context = await engineContext(project.root);
  const index = existingIndex(context)!;
  const graph = codeGraph(context, index);
  const edges = new Set<string>();
  for (const path of index.paths().filter((path) => wanted.test(path))) {
    for (const edge of graph.importsOf(path)) {
      if (wanted.test(edge.path)) edges.add(`${path} -> ${edge.path}`);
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
const oracle = await python(
  join(import.meta.dirname!, "imports", "python_imports.py"),
  pythonPackage,
);
const name = values.typescript ? basename(typescript) : "mongodb";
const imports = [
  compare(`Imports, ${name}`, await ourImports(typescript, /\.tsx?$/), compilerImports(typescript)),
  compare(
    `Imports, ${basename(pythonPackage)}`,
    await ourImports(pythonPackage, /\.py$/),
    new Set(JSON.parse(oracle)),
  ),
];
printTable(
  ["Edges", "Oracle", "GraphyLoop", "Precision", "Recall"],
  imports.map((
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
