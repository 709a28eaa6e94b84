// How long it takes to wire every harness, next to the cost of copying the executable.
import { join } from "node:path";
import { HARNESSES } from "../src/harnesses/list.ts";
import { BIN, scratch } from "../tests/support/scratch.ts";
import { median, printTable, time } from "./measure.ts";

const ROUNDS = 7;
const everywhere = ["install", "--harness", "all"];

/** Claude Code keeps every project's history in its config, so the file grows to megabytes. */
function claudeConfig(projects: number): string {
  const entries = Array.from({ length: projects }, (_, at) => [
    `/src/project-${at}`,
    { allowedTools: [], history: Array(10).fill({ display: "Fix the failing test ".repeat(4) }) },
  ]);
  return JSON.stringify({ projects: Object.fromEntries(entries) }, null, 2);
}

async function round(config: string): Promise<Record<string, number>> {
  await using project = await scratch({}, { git: false });
  await project.write({ [join(project.home, ".claude.json")]: config });
  const command = (...args: string[]) =>
    time(async () => {
      const { code, stdout, stderr } = await project.cli(args);
      if (code !== 0) throw new Error(`graphyloop ${args.join(" ")} failed: ${stdout}${stderr}`);
    });
  // A self-extracting build unpacks at its first start.
  await command("--version");
  const copy = await time(() => Deno.copyFile(BIN, join(project.dir, "copy")));
  const preview = await command(...everywhere, "--dry-run");
  const install = await command(...everywhere);
  return {
    "Copy the executable": copy,
    "`install --harness all`": install,
    "The same, less the copy": install - copy,
    "The same with `--dry-run`": preview,
    "`install` again": await command(...everywhere),
    "`doctor`": await command("doctor"),
    "`uninstall`": await command("uninstall"),
  };
}

const configs = [claudeConfig(0), claudeConfig(4000)];
const results: Record<string, number>[][] = configs.map(() => []);
for (let done = 0; done < ROUNDS; done++) {
  for (const [at, config] of configs.entries()) results[at]!.push(await round(config));
}
const wired = HARNESSES.filter(({ byHand }) => !byHand).length;
printTable(
  [
    `${wired} harnesses, median of ${ROUNDS}`,
    "Empty home (ms)",
    `With a ${(configs[1]!.length / 1e6).toFixed(1)} MB \`.claude.json\` (ms)`,
  ],
  Object.keys(results[0]![0]!).map((step) => [
    step,
    ...results.map((rounds) => median(rounds.map((times) => times[step]!))),
  ]),
);
