import { createHmac } from "node:crypto";

/** Something that an audit trail must remember. `data` holds ids and hashes, not free text. */
export interface AuditEvent {
  action: string;
  subject: string;
  data: Record<string, string | number | boolean | undefined>;
}

/** The end of a chain. Kept away from the chain itself, it shows when a tail was cut. */
export interface ChainHead {
  seq: number;
  mac: string;
}

/** One entry. `body` is the JSON of its event, time and actor, exactly as it was sealed. */
export interface AuditEntry extends ChainHead {
  body: string;
}

/** Makes the entry that follows `previous`. Without the key, nobody can make or mend one. */
export function seal(
  key: string,
  previous: ChainHead | undefined,
  event: AuditEvent & { at: number; actor: string },
): AuditEntry {
  const [seq, body] = [(previous?.seq ?? 0) + 1, JSON.stringify(event)];
  return { seq, body, mac: macOf(key, previous, seq, body) };
}

/** What an entry tells, with its number. */
export function unseal({ seq, body }: AuditEntry) {
  return { seq, ...JSON.parse(body) as AuditEvent & { at: number; actor: string } };
}

/** Says what is first wrong with a chain, read in order, or returns `undefined` if it is whole. */
export function findFault(
  key: string,
  entries: Iterable<AuditEntry>,
  head?: ChainHead,
): string | undefined {
  let previous: ChainHead | undefined;
  for (const entry of entries) {
    const expected = (previous?.seq ?? 0) + 1;
    if (entry.seq !== expected) return `entry ${expected} was removed`;
    if (entry.mac !== macOf(key, previous, entry.seq, entry.body)) {
      return `entry ${entry.seq} was edited or moved, or sealed with another key`;
    }
    if (entry.seq === head?.seq && entry.mac !== head.mac) return `entry ${entry.seq} was replaced`;
    previous = entry;
  }
  const last = previous?.seq ?? 0;
  return head && last < head.seq
    ? `its tail was cut: it ends at entry ${last} of ${head.seq}`
    : undefined;
}

function macOf(key: string, previous: ChainHead | undefined, seq: number, body: string): string {
  return createHmac("sha256", key).update(`${previous?.mac ?? ""}\n${seq}\n${body}`).digest("hex");
}
