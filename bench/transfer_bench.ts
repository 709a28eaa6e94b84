// Imports generated memories while another process stores, then exports them in each form.
// `--memories N` sets how many. Peak memory comes from GNU time, so this needs Linux.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BIN, scratch } from "../tests/support/scratch.ts";
import { printTable, time } from "./measure.ts";
import { seededRandom } from "./memory/commits.ts";

const options = { memories: { type: "string", default: "20000" } } as const;
const size = Number(parseArgs({ options }).values.memories);
const random = seededRandom();
const word = () => `w${Math.floor(Math.exp(random() * 10)).toString(36)}n`;
const note = (at: number) => `Retry upload ${Array.from({ length: 24 }, word).join(" ")} ${at}`;

await using project = await scratch();
const input = join(project.dir, "memories.jsonl");
const lines = Array.from({ length: size }, (_, at) => JSON.stringify({ content: note(at) }));
await Deno.writeTextFile(input, lines.join("\n"));

let isImporting = true;
const importing = measure("import", input, "--trust").finally(() => isImporting = false);
const waits: number[] = [];
while (isImporting) waits.push(await time(() => store(`During the import, ${waits.length}`)));
const rows = [await importing];
for (const flags of [[join(project.dir, "export.jsonl")], [], ["--json"]]) {
  rows.push(await measure("export", ...flags));
}
printTable([`Of ${size} memories`, "Seconds", "Peak MB"], rows);
printTable(["Stores during the import", "Slowest, ms", "One alone, ms"], [
  [waits.length, Math.max(...waits), await time(() => store("After the import"))],
]);

async function store(content: string): Promise<void> {
  const { ok, error } = await project.json(["memory", "store", content]);
  if (!ok) throw new Error(error);
}

async function measure(...words: string[]): Promise<(string | number)[]> {
  const { success, stderr } = await new Deno.Command("time", {
    args: ["--format=%e %M", BIN, "memory", ...words],
    cwd: project.root,
    env: project.env,
    clearEnv: true,
    stdout: "null",
  }).output();
  const said = new TextDecoder().decode(stderr).trim();
  if (!success) throw new Error(said);
  const [seconds, kilobytes] = said.split(" ").map(Number);
  const command = words.map((word) => word.startsWith(project.dir) ? "FILE" : word).join(" ");
  return [`memory ${command}`, seconds!, kilobytes! / 1024];
}
