// The team server on PostgreSQL: two replicas under 50 clients, with and without faults, and the
// cost of an incremental pull as a team's records grow. It starts a throw-away cluster on loopback,
// from GRAPHYLOOP_TEST_POSTGRES_BIN or else the newest that Debian's package installed.
import { join } from "node:path";
import { ifPresent } from "../src/lib/files.ts";
import { clientOf } from "../src/team/member/client.ts";
import { scratch } from "../tests/support/scratch.ts";
import { deployment, runLoad, thinClient, wholeClient } from "../tests/team/support_failover.ts";
import { POSTGRES_BIN } from "../tests/team/support_postgres.ts";
import { offer } from "../tests/team/support.ts";
import { median, percentile, printTable, time } from "./measure.ts";

const DEBIAN = "/usr/lib/postgresql";
const SIZES = [10_000, 100_000];
const BATCH = 500;
const NEW_RECORDS = 10;
const ROUNDS = 15;

const newest = ifPresent(() => Math.max(...Deno.readDirSync(DEBIAN).map(({ name }) => +name)));
const bin = POSTGRES_BIN ?? (newest ? join(DEBIAN, String(newest), "bin") : undefined);
if (!bin) throw new Error("Cannot find PostgreSQL: set GRAPHYLOOP_TEST_POSTGRES_BIN");

async function printLoad(): Promise<void> {
  const thin = { makeClient: thinClient, rounds: 20, perRound: 5 };
  const scenarios = {
    "Protocol only, no faults": { ...thin, faults: false },
    "Protocol only, faults": { ...thin, faults: true },
    "Whole clients, faults": { makeClient: wholeClient, rounds: 5, perRound: 2, faults: true },
  };
  const rows = [];
  for (const [name, scenario] of Object.entries(scenarios)) {
    const { records, missing, repeated, seconds, ms } = await runLoad({
      ...scenario,
      clients: 50,
      bin,
    });
    const rates = [records / seconds, records * 50 / seconds];
    const slow = [ms.push, ms.pull].map((samples) => percentile(samples, 0.95));
    rows.push([name, records, missing, repeated, ...rates, ...slow]);
    if (missing + repeated > 0) Deno.exitCode = 1;
  }
  console.log(
    "50 clients in one process, 2 replicas. Faults: a replica is killed, then PostgreSQL crashes " +
      "and restarts. Whole clients merge into a database each, which their latencies include.\n",
  );
  printTable([
    ...["Clients", "Acknowledged", "Missing", "Repeated", "Stored/s", "Delivered/s"],
    ...["Push p95, ms", "Pull p95, ms"],
  ], rows);
}

async function printScaling(): Promise<void> {
  await using site = await deployment(1, bin);
  await using stack = new AsyncDisposableStack();
  const { url } = site.replicas[0];
  const teams = [];
  for (const size of SIZES) {
    const tenant = `team-${size}`;
    const token = await site.admit("bench", tenant);
    const ask = clientOf({ url, token, tenant });
    let written = 0;
    const write = (length: number) =>
      ask("push", {
        offers: Array.from({ length }, () => {
          const n = written++;
          return offer(`mem-${n}`, `Job ${n} needs a retry when queue ${n % 97} is drained`);
        }),
      });
    while (written < size) await write(BATCH);
    const project = stack.use(await scratch());
    await project.json(["team", "add", url], { stdin: token });
    const pull = async (expected: number) => {
      const { added } = await project.json(["team", "pull"]);
      if (added !== expected) throw new Error(`Pulled ${added} records of ${expected}`);
    };
    const first = await time(() => pull(size));
    const reader = thinClient(ask);
    await reader.pull();
    teams.push({
      size,
      first,
      write,
      pull,
      reader,
      request: [] as number[],
      command: [] as number[],
    });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { write, pull, reader, request, command } of teams) {
      await write(NEW_RECORDS);
      request.push(await time(() => reader.pull()));
      command.push(await time(() => pull(NEW_RECORDS)));
    }
  }
  console.log(`Pulling ${NEW_RECORDS} new records, median of ${ROUNDS}.\n`);
  printTable(
    ["Records", "Request, ms", "`team pull`, ms", "First `team pull`, s"],
    teams.map((team) => [team.size, median(team.request), median(team.command), team.first / 1000]),
  );
}

await printLoad();
await printScaling();
