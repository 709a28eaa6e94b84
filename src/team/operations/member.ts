import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { STATES } from "../engine/item.ts";
import { readStdin } from "../../lib/terminal/input.ts";
import { isLoopback } from "../../lib/http.ts";
import {
  changeMembership,
  findMembership,
  memberships,
  serverUrl,
  teamName,
} from "../member/memberships.ts";
import { ownApprovals } from "../member/approvals.ts";
import { whoAmI } from "../member/client.ts";
import { TENANT } from "../identity.ts";
import { pull as pullFrom, push as pushTo } from "../member/sync.ts";
import { count } from "../../lib/text/phrases.ts";
import { type Call, globalOperation, type Operation, operation } from "../../core/operation.ts";
import { askSecret, connect } from "../member/connect.ts";
import { noteRead } from "../member/read_records.ts";
import { listedText, mergeLines } from "../wording.ts";

const MAX_TOKEN = 8192;

async function readToken(call: Call, url: string): Promise<string> {
  const asked = await askSecret(call, "GRAPHYLOOP_TEAM_TOKEN", `Token for ${url}: `);
  const piped = () => Deno.stdin.isTerminal() ? "" : readStdin(MAX_TOKEN, "read the token");
  const token = (asked ?? await piped()).trim();
  if (/^[\w.~+/=-]+$/.test(token)) return token;
  throw new Refusal(
    "usage",
    `Cannot add "${url}": give its token, and nothing else, at the prompt, on standard input or in GRAPHYLOOP_TEAM_TOKEN`,
  );
}

const add = operation({
  command: "team add",
  summary: "Link this project to a team server, and keep your token for it",
  details: "The token is asked for, or read from GRAPHYLOOP_TEAM_TOKEN or standard input. It " +
    "is kept in ~/.graphyloop/team/, and is only ever sent to this URL.",
  input: z.object({ url: z.string().min(1), allowHttp: z.boolean().default(false) }),
  positionals: ["url"],
  help: { url: "The server", allowHttp: "Send the token unencrypted, as inside a private network" },
  effect: "write",
  network: true,
  async run({ url: given, allowHttp }, call) {
    const url = serverUrl(given);
    if (url.startsWith("http:") && !isLoopback(new URL(url).hostname) && !allowHttp) {
      throw new Refusal(
        "denied",
        `Cannot add "${url}": the token would travel unencrypted. Use https, or add --allow-http`,
      );
    }
    const token = await readToken(call, url);
    const member = { url, ...await whoAmI({ url, token }) };
    changeMembership(teamName(member), (known) => ({ ...known, ...member, token }));
    await call.project.engine.team.linkTo(teamName(member));
    return member;
  },
  text: (member) =>
    `Linked to ${teamName(member)} as ${member.person}, ${member.role}. Next: graphyloop team pull`,
});

const remove = globalOperation({
  command: "team remove",
  summary: "Forget a team server and your token for it",
  details: "What was pulled stays, but the gate no longer believes it.",
  input: z.object({ url: z.string().min(1), tenant: TENANT.optional() }),
  positionals: ["url"],
  help: { url: "The server", tenant: "Which of its tenants, if you added several" },
  effect: "destroy",
  run({ url, tenant }) {
    const removed = teamName(findMembership(url, tenant));
    changeMembership(removed, () => undefined);
    return { removed };
  },
  text: ({ removed }) => `Removed ${removed}`,
});

const status = operation({
  command: "team status",
  summary: "Show your teams and what this project has not pushed, without the network",
  input: z.object({}),
  effect: "read",
  async run(_, { project: { engine } }) {
    const [link, unsent] = await Promise.all([engine.team.link(), engine.team.countUnsent()]);
    const teams = memberships().map(({ url, tenant, person, role }) => (
      { url, tenant, person, role, linked: teamName({ url, tenant }) === link?.team }
    ));
    return { teams, unsent };
  },
  text: ({ teams, unsent }) =>
    [
      ...teams.map((team) =>
        `${teamName(team)} as ${team.person}, ${team.role}${team.linked ? ": this project" : ""}`
      ),
      ...teams.length > 0 ? [] : [`No teams. Join one with "graphyloop team add URL"`],
      `${count(unsent, "shared memory", "shared memories")} to push`,
    ].join("\n"),
});

const push = operation({
  command: "team push",
  summary: "Send the memories marked for sharing, their deletions, and scope approvals",
  details: "Mark a memory with `memory share ID`. Only changes are sent, with secrets redacted.",
  input: z.object({}),
  effect: "write",
  network: true,
  async run(_, call) {
    const channel = await connect(call);
    const report = await pushTo(channel, await ownApprovals(call.project, { toSend: true }));
    return { ok: report.refused.length === 0, team: channel.team, ...report };
  },
  failed: ({ ok }) => !ok,
  text({ team, sent, refused, merged }) {
    const [counts, ...notes] = mergeLines(merged);
    return [
      `Pushed ${count(sent, "record")} to ${team}`,
      ...merged.updated + merged.removed > 0 ? [`Merged the team's changes first: ${counts}`] : [],
      ...notes,
      ...refused.map(({ id, reason }) => `The server refused ${id}: ${reason}`),
    ].join("\n");
  },
});

const pull = operation({
  command: "team pull",
  summary:
    "Merge what the team shared. All but approved invariants is untrusted until put on trial",
  input: z.object({ all: z.boolean().default(false) }),
  help: { all: "Read everything again, as after the server was restored from a backup" },
  effect: "write",
  network: true,
  async run({ all }, call) {
    const channel = await connect(call);
    const report = await pullFrom(channel, { afresh: all });
    return { team: channel.team, ...report };
  },
  text: (report) => `Pulled from ${report.team}: ${mergeLines(report).join("\n")}`,
});

const list = operation({
  command: "team list",
  summary: "List the server's latest records, with their authors and review states",
  input: z.object({
    state: z.enum(STATES).optional(),
    limit: z.int().min(1).max(1000).default(20),
  }),
  help: { state: `Only those in this state; "proposed" ones await review`, limit: "How many" },
  effect: "read",
  network: true,
  async run(options, call) {
    const { ask, team, membership } = await connect(call);
    const listing = await ask("list", options);
    if (membership.role === "admin") noteRead(team, listing.items);
    return listing;
  },
  text: ({ items, more }) =>
    [
      ...items.map(listedText),
      ...more ? ["There are more: raise --limit"] : [],
    ].join("\n") || "No records",
});

/** What every member of a team does. */
export const operations: Operation[] = [add, push, pull, status, list, remove];
