// The peak memory and the CPU time of indexing twelve generated files of 2 MB. It needs GNU time.
import { BIN, exec, scratch } from "../tests/support/scratch.ts";
import { printTable } from "./measure.ts";

const FILES = 12;
const BYTES = 2_000_000;
const LIMIT_MB = 300;

type Shape = [extension: string, line: (id: string) => string, head?: string, tail?: string];

const SHAPES: Record<string, Shape> = {
  functions: ["ts", (id) => `export function f${id}(a: number) { return g${id}(a) + h(1); }\n`],
  numbers: ["ts", () => "[1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9],\n", "export const d = [\n", "];\n"],
  records: ["py", (id) => `    {"id": "${id}", "at": (1, 2, x)},\n`, "ROWS = [\n", "]\n"],
  class: ["cpp", (id) => `  int f${id}(A<B> a) { return g(a) * b[1]; }\n`, "class C {\n", "};\n"],
  nesting: ["kt", (id) => `val v${id} = ${"f(a,".repeat(20)}0${")".repeat(20)}\n`],
  swift: ["swift", (id) => `func f${id}(a: Int) -> Int { return g(a) + h(1) }\n`],
  garbage: ["rb", (id) => `{ [ ( def ${id} < % | ? \n`],
  headings: ["md", (id) => `# ${id}\n`],
  words: ["json", (id) => `"aB${id}cD",\n`, "[\n", "0]\n"],
};

const CASES: [string, Shape[]][] = [
  ...Object.entries(SHAPES).map(([name, shape]): [string, Shape[]] => [name, [shape]]),
  ["mixed", Object.values(SHAPES)],
];

function generate([, line, head = "", tail = ""]: Shape, file: number): string {
  let text = head;
  for (let at = 0; text.length < BYTES; at++) text += line(`${file}_${at.toString(36)}`);
  return `${text}${line(`${file}`)}${tail}${"\n".repeat(file)}`;
}

const named = Deno.args.map((flag) => flag.replace(/^--/, ""));
const rows: (string | number)[][] = [];
for (const [name, shapes] of CASES) {
  if (named.length > 0 && !named.includes(name)) continue;
  const files = Array.from({ length: FILES }, (_, at) => {
    const shape = shapes[at % shapes.length]!;
    return [`g${at}.${shape[0]}`, generate(shape, at)];
  });
  await using project = await scratch(Object.fromEntries(files), { git: false });
  const timed = ["-f", "%U %S %M", BIN, "index", "--json"];
  const { stdout, stderr } = await exec("/usr/bin/time", timed, {
    cwd: project.root,
    env: project.env,
  });
  const [user, system, kilobytes] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  const { files: indexed, reduced } = JSON.parse(stdout);
  const megabytes = kilobytes! / 1000;
  rows.push([
    shapes.length > 1 ? name : `${name} (.${shapes[0]![0]})`,
    megabytes,
    user! + system!,
    indexed,
    reduced.length,
  ]);
  if (megabytes >= LIMIT_MB || indexed !== FILES) Deno.exitCode = 1;
}
printTable(["Shape", "Peak memory (MB)", "CPU (s)", "Indexed", "Partly as text"], rows);
