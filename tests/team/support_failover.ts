import { setTimeout as delay } from "node:timers/promises";
import { clientOf } from "../../src/team/member/client.ts";
import { runEndpoint } from "../../src/team/server/endpoints.ts";
import { prepare } from "../../src/team/storage/open.ts";
import { openPostgres } from "../../src/team/storage/postgres.ts";
import { scratch } from "../support/scratch.ts";
import { scratchCluster } from "./support_postgres.ts";
import { AUDIT_KEY, member, offer, serveProcess } from "./support.ts";

const PATIENCE_MS = 120_000;

/** A cluster with some replicas of the executable in front of it. */
export async function deployment(replicaCount: number, bin?: string) {
  await using stack = new AsyncDisposableStack();
  const cluster = stack.use(await scratchCluster(bin));
  const env = {
    ...stack.use(await scratch({}, { git: false })).env,
    GRAPHYLOOP_TEAM_DATABASE_URL: cluster.url,
    GRAPHYLOOP_TEAM_AUDIT_KEY: AUDIT_KEY,
  };
  // At the same moment, so that they race to create the tables.
  const replicas = await Promise.all(Array.from(
    { length: replicaCount },
    async () => stack.use(await serveProcess(env, "--rate-limit", "1000000")),
  ));
  const storage = stack.use(await prepare("test", () => openPostgres(cluster.url), AUDIT_KEY));
  const admit = async (person: string, tenant = "acme") => {
    const who = { tenant, person: "operator", role: "admin" };
    return (await runEndpoint("token", { person, role: "contributor" }, { storage, who })).token;
  };
  const kept = stack.move();
  return { cluster, replicas, admit, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

/** A client with the real engine, its own database and the real sync. */
export async function wholeClient(ask) {
  const self = await member(ask);
  return { ...self, write: self.note, held: () => self.rows().map(({ id }) => id) };
}

/** A client that speaks only the protocol, so that the time is the server's. */
export function thinClient(ask) {
  const [offers, held] = [[], []];
  let from = { epoch: "", cursor: 0 };
  return {
    write: (content: string) => offers.push(offer(`mem-${crypto.randomUUID()}`, content)),
    async push() {
      await ask("push", { offers });
      offers.length = 0;
    },
    async pull() {
      for (let more = true; more;) {
        const page = await ask("pull", from);
        held.push(...page.items.map(({ id }) => id));
        [from, more] = [{ epoch: page.epoch, cursor: page.cursor }, page.more];
      }
    },
    held: () => held,
    async [Symbol.asyncDispose]() {},
  };
}

/**
 * Has clients write, push and pull against two replicas. With `faults`, one replica is killed when
 * a third of the records are acknowledged, and PostgreSQL crashes and restarts at two thirds.
 */
export async function runLoad({ clients, rounds, perRound, makeClient, faults, bin }) {
  await using site = await deployment(2, bin);
  await using stack = new AsyncDisposableStack();
  const acknowledged = new Set<string>();
  const ms = { push: [], pull: [] };
  const planned = !faults ? [] : [
    () => site.replicas[0].stop("SIGKILL"),
    () => site.cluster.crash().then(site.cluster.start),
  ];
  const begun = [];
  let failedCalls = 0;

  const join = async (at: number) => {
    const token = await site.admit(`member-${at}`);
    const delivered = new Map<string, number>();
    let replica = at % 2;
    const ask = async (name, input) => {
      const start = performance.now();
      const send = clientOf({ url: site.replicas[replica].url, token, tenant: "acme" });
      const reply = await send(name, input);
      ms[name].push(performance.now() - start);
      for (const { id } of reply.items ?? []) delivered.set(id, (delivered.get(id) ?? 0) + 1);
      reply.receipts?.forEach(({ outcome }, at) => {
        if (outcome === "accepted") acknowledged.add(input.offers[at].item.id);
      });
      const due = acknowledged.size * 3 >= (begun.length + 1) * clients * rounds * perRound;
      if (due && planned.length > 0) begun.push(planned.shift()());
      return reply;
    };
    /** Repeats a command that found no server, at the other replica, as a balancer would. */
    const persist = async (command) => {
      for (const deadline = performance.now() + PATIENCE_MS;; await delay(50)) {
        try {
          return await command();
        } catch (error) {
          if (error.code !== "unavailable" || performance.now() > deadline) throw error;
          failedCalls++;
          replica = 1 - replica;
        }
      }
    };
    return { client: stack.use(await makeClient(ask)), delivered, persist };
  };
  const members = await Promise.all(Array.from({ length: clients }, (_, at) => join(at)));

  const start = performance.now();
  await Promise.all(members.map(async ({ client, persist }, at) => {
    for (let round = 0; round < rounds; round++) {
      for (let n = 0; n < perRound; n++) {
        await client.write(`Member ${at} found in round ${round} that job ${n} needs a retry`);
      }
      await persist(() => client.push());
      await persist(() => client.pull());
    }
  }));
  await Promise.all(begun);
  await Promise.all(members.map(({ client, persist }) => persist(() => client.pull())));
  const seconds = (performance.now() - start) / 1000;

  let [missing, repeated] = [0, 0];
  for (const { client, delivered } of members) {
    const held = client.held();
    missing += acknowledged.difference(new Set(held)).size;
    repeated += held.length - new Set(held).size +
      [...delivered.values()].filter((n) => n > 1).length;
  }
  const records = acknowledged.size;
  return { records, missing, repeated, faults: begun.length, failedCalls, seconds, ms };
}
