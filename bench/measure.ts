import { join } from "node:path";
import { ASSET_ROOT } from "../embedded.ts";

/** The value that a share `rank` of the samples do not exceed. */
export function percentile(samples: number[], rank: number): number {
  return samples.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(samples.length * rank) - 1)]!;
}

/** The middle sample. */
export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

/** The share of the samples that count, as a percentage. */
export function shareOf<T>(samples: T[], counts: (sample: T) => boolean): string {
  return `${(100 * samples.filter(counts).length / samples.length).toFixed(1)}%`;
}

/** How many milliseconds an action takes. */
export async function time(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** How many calls an action makes before it is the next one's turn. */
const CALLS_A_TURN = 5;

/**
 * Median milliseconds of each action. They take turns, so that noise falls on all alike. A turn
 * is several calls, because the first write after another program's large one is slower.
 */
export async function sideBySide(
  rounds: number,
  ...actions: ((round: number) => unknown)[]
): Promise<number[]> {
  const samples = actions.map((): number[] => []);
  for (let first = 0; first < rounds; first += CALLS_A_TURN) {
    for (const [at, action] of actions.entries()) {
      for (let round = first; round < Math.min(first + CALLS_A_TURN, rounds); round++) {
        samples[at]!.push(await time(() => action(round)));
      }
    }
  }
  return samples.map(median);
}

/** Prints a Markdown table, numbers to three significant digits. */
export function printTable(header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number) =>
    typeof value === "string" ? value : value.toLocaleString("en-US", {
      maximumSignificantDigits: Math.max(3, String(Math.round(value)).length),
    });
  const lines = [header, header.map(() => "---"), ...rows.map((row) => row.map(cell))];
  console.log(`${lines.map((line) => `| ${line.join(" | ")} |`).join("\n")}\n`);
}

/** Installs a pinned peer from npm, once, and returns its `node_modules`. */
export async function installPeer(spec: string): Promise<string> {
  const prefix = join(ASSET_ROOT, ".cache", "peers", spec.replace(/\W+/g, "-"));
  const modules = join(prefix, "node_modules");
  if (await Deno.stat(join(modules, ".package-lock.json")).catch(() => false)) return modules;
  await Deno.mkdir(prefix, { recursive: true });
  const args = ["install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", prefix, spec];
  const { success } = await new Deno.Command("npm", { args }).spawn().status;
  if (!success) throw new Error(`Cannot install "${spec}" from npm`);
  return modules;
}
