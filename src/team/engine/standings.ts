import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import {
  idsWithStanding,
  ownOutcome,
  ownStanding,
  staleAmong,
  type Standing,
} from "../../memory/engine/mod.ts";
import { type Lineage, type SharedItem, standingIn } from "./item.ts";

const MOST_ANCESTORS_KEPT = 1000;

/** What one server or key last said of a memory. */
interface Word extends Lineage {
  voucher: string;
  updatedAt: number;
  standing: Standing;
}

/** Keeps what a server or a key says of a memory, inside the caller's write, unless it is old news. */
export function saveWord(store: Store, item: SharedItem, voucher: string, isServer: boolean): void {
  const said = standingIn(item);
  if (!said) return;
  const earlier = wordsOn(store, item.id, [voucher])[0];
  const { version, ancestors, memory } = item;
  const word = { version, ancestors, updatedAt: memory?.updatedAt ?? earlier?.updatedAt ?? 0 };
  // A server gives only its latest. Anyone can hand over a bundle that was signed long ago.
  if (earlier && !isServer && newest([earlier, word]) !== word) return;
  const outcome = said.outcome ?? (isServer ? undefined : earlier?.standing.outcome);
  const known = new Set([...ancestors, ...earlier ? [earlier.version, ...earlier.ancestors] : []]);
  known.delete(version);
  store.run(
    "INSERT OR REPLACE INTO shared_standings VALUES (?, ?, ?, ?, ?, ?)",
    ...[item.id, voucher, version, JSON.stringify([...known].slice(0, MOST_ANCESTORS_KEPT))],
    ...[word.updatedAt, JSON.stringify({ ...said, outcome })],
  );
}

/**
 * How a memory stands on the word of the user and of `vouchers`, and of nobody else. `undefined`
 * means that none of them has said anything of it.
 */
export function standingOf(store: Store, id: string, vouchers: string[]): Standing | undefined {
  const head = store.get<{ mine: number; detached: number }>(
    "SELECT mine, detached FROM shared_heads WHERE id = ?",
    id,
  );
  const own = ownStanding(store, id);
  const word = newest(wordsOn(store, id, vouchers));
  const isOvertaken = own?.held?.version && word?.ancestors.includes(own.held.version);
  const forgotten: Standing | undefined = head?.detached ? { inUse: false } : undefined;
  const current = (isOvertaken ? undefined : own) ?? forgotten ?? word?.standing;
  const outcome = ownOutcome(store, id) ?? word?.standing.outcome;
  if (!current?.inUse) return current || outcome ? { inUse: false, outcome } : undefined;
  const proven = own?.proven ?? (head?.mine ? undefined : word?.standing.proven);
  return { inUse: true, citations: current.citations, proven, outcome };
}

/** Counts proven skills and episodes: this project's, and those that `vouchers` vouch for. */
export function teamHealth({ store }: EngineContext, vouchers: string[]) {
  const standings = allStandings(store, vouchers);
  const episodes = { verified: 0, unverified: 0, failed: 0 };
  for (const { outcome } of standings) if (outcome) episodes[outcome]++;
  return { provenSkills: standings.filter(({ proven }) => proven).length, episodes };
}

/** The ids of the memories, this project's or vouched for, whose cited code has changed or gone. */
export function staleMemories({ root, store }: EngineContext, vouchers: string[]) {
  const citing = allStandings(store, vouchers)
    .flatMap(({ id, citations }) => citations ? { id, citations } : []);
  return staleAmong(root, citing);
}

function allStandings(store: Store, vouchers: string[]) {
  return store.read(() => {
    const vouched = store.all<{ id: string }>("SELECT id FROM shared_standings");
    const ids = new Set([...idsWithStanding(store), ...vouched.map(({ id }) => id)]);
    return [...ids].map((id) => ({ id, ...standingOf(store, id, vouchers) }));
  });
}

function wordsOn(store: Store, id: string, vouchers: string[]): Word[] {
  return store.all<Word & Record<"ancestors" | "standing", string>>(
    `SELECT voucher, version, ancestors, updated_at AS updatedAt, standing FROM shared_standings
     WHERE id = ?`,
    id,
  ).filter(({ voucher }) => vouchers.includes(voucher)).map((row) => (
    { ...row, ancestors: JSON.parse(row.ancestors), standing: JSON.parse(row.standing) }
  ));
}

/** The version that no other was made from. Of several the latest, and of equals the first. */
function newest<Version extends Lineage & { updatedAt: number }>(all: Version[]) {
  const isOld = ({ version }: Version) => all.some(({ ancestors }) => ancestors.includes(version));
  return all.toSorted((a, b) => Number(isOld(a)) - Number(isOld(b)) || b.updatedAt - a.updatedAt)
    .at(0);
}
