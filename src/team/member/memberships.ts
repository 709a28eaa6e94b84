import * as z from "zod";
import { loadConfig } from "../../core/config.ts";
import { Refusal } from "../../core/errors.ts";
import { readTextIfPresent } from "../../lib/files.ts";
import { tryJson } from "../../lib/json.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { CHAIN_HEADS, IDENTITY } from "../identity.ts";
import { changeOwnFile } from "./own_files.ts";
import { serversFile } from "./folder.ts";

const MEMBERSHIP = IDENTITY.extend({
  url: z.string(),
  token: z.string(),
  /** Entries that this admin saw at the end of the server's audit chain. */
  auditHeads: CHAIN_HEADS.optional(),
});
const FILE = z.object({ format: z.literal(1), teams: z.array(MEMBERSHIP) });

/** A tenant of a server that the user added, with the token for it. */
export type Membership = z.infer<typeof MEMBERSHIP>;

/** The name by which a project's state knows a team. */
export function teamName({ url, tenant }: Pick<Membership, "url" | "tenant">): string {
  return `${url} (${tenant})`;
}

/** The teams that the user added. A token is only ever sent to the URL that is stored with it. */
export function memberships(): Membership[] {
  return parse(readTextIfPresent(serversFile()));
}

/** The servers that the user added and the keys that they trust, whose word a gate takes. */
export function trustedVouchers(): string[] {
  return [...loadConfig().team.trustedKeys, ...memberships().map(teamName)];
}

/** The one membership of a server, and of a tenant if one is named, or a refusal. */
export function findMembership(server: string, tenant?: string): Membership {
  const url = serverUrl(server);
  const found = memberships().filter((team) => team.url === url)
    .filter((team) => tenant === undefined || team.tenant === tenant);
  if (found.length === 1) return found[0]!;
  if (found.length > 1) {
    const tenants = quoteList(found.map((team) => team.tenant));
    throw new Refusal("conflict", `Cannot use "${url}": name one of its tenants ${tenants}`);
  }
  throw new Refusal(
    "denied",
    `Cannot use "${url}": you have not added ${
      tenant ? `its tenant "${tenant}"` : "it"
    }. If you trust it, run "graphyloop team add" with its URL`,
  );
}

/** Changes the membership of one team. To return `undefined` removes it. */
export function changeMembership(
  name: string,
  change: (known?: Membership) => Membership | undefined,
): void {
  changeOwnFile(serversFile(), (text) => {
    const known = parse(text);
    const changed = change(known.find((team) => teamName(team) === name));
    const teams = [...known.filter((team) => teamName(team) !== name), ...changed ? [changed] : []];
    return `${JSON.stringify({ format: 1, teams }, null, 2)}\n`;
  });
}

function parse(text?: string): Membership[] {
  const teams = text === undefined ? [] : FILE.safeParse(tryJson(text)).data?.teams;
  if (teams) return teams;
  throw new Refusal(
    "damaged",
    `Cannot read "${serversFile()}": it is damaged or from a newer GraphyLoop, and was left as it is. Move it aside and add your servers again`,
  );
}

/** A server's URL in the one spelling by which it is stored and compared. */
export function serverUrl(given: string): string {
  const url = URL.parse(given);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) {
    return url.href.replace(/\/+$/, "");
  }
  throw new Refusal(
    "usage",
    `Cannot use that as a team server: give a URL such as "https://team.example.com", with no password or query`,
  );
}
