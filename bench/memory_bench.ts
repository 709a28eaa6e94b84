// Stores and searches real commit messages over MCP, taking turns with the reference memory server.
// `--repo PATH` takes the messages from that repository in place of the Debian changelogs.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { writeUntilKilled } from "../tests/memory/support_kill.ts";
import { BIN, type Scratch, scratch } from "../tests/support/scratch.ts";
import { installPeer, median, printTable, sideBySide, time } from "./measure.ts";
import {
  CHANGELOG_PACKAGES,
  packageCommits,
  repositoryCommits,
  sample,
  seededRandom,
} from "./memory/commits.ts";

const PEER = "@modelcontextprotocol/server-memory";
const PEER_VERSION = "2026.8.31";
const SIZES = [100, 2000, 20_000];
const ROUNDS = 100;
const STARTS = 11;
const CITED_FILES = 200;

const { repo } = parseArgs({ options: { repo: { type: "string" } } }).values;
const commits = repo
  ? await repositoryCommits(repo)
  : (await Promise.all(CHANGELOG_PACKAGES.map(packageCommits))).flat();
const random = seededRandom();
const messages = new Map(commits.map((c) => [`${c.subject}\n\n${c.body}`.trim(), c.subject]));
const notes = sample([...messages], Infinity, random)
  .map(([content, subject]) => ({ content, subject }));
const peerEntry = join(await installPeer(`${PEER}@${PEER_VERSION}`), PEER, "dist/index.js");

const rows: (string | number)[][] = [];
for (const size of SIZES.filter((size) => size + ROUNDS <= notes.length)) {
  rows.push(...await measure(size));
}
console.log(
  `Median milliseconds of ${ROUNDS} calls or ${STARTS} starts, beside ${PEER} ${PEER_VERSION}.`,
);
console.log(
  "Our writes reach the disk before the reply. With citations, every memory cites code.\n",
);
printTable(["Memories", "Call", "GraphyLoop", "server-memory", "Times faster"], rows);
printTable(
  ["Twelve servers, killed while writing", "Refused", "Lost", "Start and next write, ms"],
  [await afterKills()],
);

async function afterKills(): Promise<(string | number)[]> {
  await using project = await scratch();
  const replies = await writeUntilKilled(project);
  await using stack = new AsyncDisposableStack();
  const next = await time(async () => {
    const server = stack.use(await start(BIN, ["mcp"], project.root, project.env));
    await server.call("memory_store", { content: "After the kills" });
  });
  const { records } = await project.json(["memory", "export"]);
  const kept = new Set(records.map(({ id }: { id: string }) => id));
  const acknowledged = replies.filter(({ ok }) => ok);
  const lost = acknowledged.filter(({ id }) => !kept.has(id)).length;
  return [`${acknowledged.length} writes`, replies.length - acknowledged.length, lost, next];
}

async function measure(size: number): Promise<(string | number)[][]> {
  const stored = notes.slice(0, size);
  const fresh = notes.slice(size, size + ROUNDS);
  const asked = sample(stored, ROUNDS, random);
  await using plain = await scratch();
  await using cited = await scratch(sourceFiles());
  await seed(plain, stored, []);
  await seed(cited, stored, await citationsIn(cited));
  const peerFile = join(plain.dir, "memory.jsonl");
  const entities = stored.map(({ content }, at) => ({ type: "entity", ...entity(at, content) }));
  await Deno.writeTextFile(peerFile, entities.map((one) => JSON.stringify(one)).join("\n"));

  const startOurs = ({ root, env }: Scratch) => start(BIN, ["mcp"], root, env);
  const startPeer = () =>
    start("node", [peerEntry], plain.root, { ...plain.env, MEMORY_FILE_PATH: peerFile });
  const starts: [number[], number[]] = [[], []];
  for (let round = 0; round < STARTS; round++) {
    for (const [at, open] of [() => startOurs(plain), startPeer].entries()) {
      await using stack = new AsyncDisposableStack();
      starts[at]!.push(await time(async () => stack.use(await open())));
    }
  }

  await using ours = await startOurs(plain);
  await using oursCited = await startOurs(cited);
  await using peer = await startPeer();
  const searches = (queryOf: (subject: string) => string) => {
    const query = (round: number) => ({ query: queryOf(asked[round]!.subject) });
    return sideBySide(
      ROUNDS,
      (round) => ours.call("memory_search", query(round)),
      (round) => oursCited.call("memory_search", query(round)),
      (round) => peer.call("search_nodes", query(round)),
    );
  };
  const byWord = await searches(longestWord);
  const bySentence = await searches((subject) => subject.slice(0, 200));
  const stores = await sideBySide(
    ROUNDS,
    (round) => ours.call("memory_store", { content: fresh[round]!.content }),
    (round) =>
      oursCited.call("memory_store", { content: fresh[round]!.content, files: [reference(round)] }),
    (round) =>
      peer.call("create_entities", { entities: [entity(size + round, fresh[round]!.content)] }),
  );

  const row = (call: string, own: number, other: number) => [size, call, own, other, other / own];
  const pair = (call: string, [own, withCitations, other]: number[]) => [
    row(call, own!, other!),
    row(`${call}, with citations`, withCitations!, other!),
  ];
  return [
    row("Start to tool list", median(starts[0]), median(starts[1])),
    ...pair("Store", stores),
    ...pair("Search for a word", byWord),
    ...pair("Search for a sentence", bySentence),
  ];
}

async function start(command: string, args: string[], cwd: string, env: Record<string, string>) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
  await client.listTools();
  return {
    async call(name: string, input: object) {
      const result = await client.callTool({ name, arguments: input });
      if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
    },
    [Symbol.asyncDispose]: (): Promise<void> => client.close(),
  };
}

async function seed(project: Scratch, stored: typeof notes, citations: unknown[][]): Promise<void> {
  const lines = stored.map(({ content }, at) =>
    JSON.stringify({ content, citations: citations[at % citations.length] })
  );
  const result = await project.json(["memory", "import", "-", "--trust"], {
    stdin: lines.join("\n"),
  });
  if (!result.ok) throw new Error(result.error);
}

/** Real citations of every file, for the seeded memories to carry. */
async function citationsIn(project: Scratch): Promise<unknown[][]> {
  await using server = await start(BIN, ["mcp"], project.root, project.env);
  for (let at = 0; at < CITED_FILES; at++) {
    await server.call("memory_store", { content: `Module ${at}`, files: [reference(at)] });
  }
  const { records } = await project.json(["memory", "export"]);
  return records.map(({ citations }: { citations: unknown[] }) => citations);
}

function sourceFiles(): Record<string, string> {
  const step = (file: number, at: number) =>
    `export function step${at}(input: number) {\n  const scaled = input * ${file};\n  return scaled + ${at};\n}\n`;
  return Object.fromEntries(Array.from({ length: CITED_FILES }, (_, file) => [
    `src/module_${file}.ts`,
    Array.from({ length: 40 }, (_, at) => step(file, at)).join("\n"),
  ]));
}

function reference(at: number): string {
  return `src/module_${at % CITED_FILES}.ts${["", ":21-34", "#step7"][at % 3]}`;
}

function entity(at: number, content: string) {
  return { name: `note-${at}`, entityType: "event", observations: [content] };
}

function longestWord(subject: string): string {
  return subject.split(/\s+/).reduce((a, b) => b.length > a.length ? b : a);
}
