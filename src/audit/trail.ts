import { join } from "node:path";
import { Store } from "../core/engine/store.ts";
import { userFolder } from "../core/project/home.ts";
import type { Location } from "../core/project/location.ts";
import type { BareProject, Project } from "../core/project/project.ts";
import { copyIfReadOnly } from "../core/project/read_only_state.ts";
import { isOnSharedDrive } from "../core/project/state_folder.ts";
import { readTextIfPresent, statIfPresent } from "../lib/files.ts";
import { sha256 } from "../lib/hash.ts";
import { mapStrings } from "../lib/map_strings.ts";
import { decodeLossily } from "../lib/text/decode.ts";
import { lockVaults, writeDurably } from "../secrets/mod.ts";
import {
  type AuditEntry,
  type AuditEvent,
  type ChainHead,
  findFault,
  seal,
  unseal,
} from "./chain.ts";

const GAP = "gap";
const ACCEPTED = "accepted";

/**
 * Appends an event to the project's keyed hash chain. The key and the chain's head are in the
 * user's folder, which the engine cannot read, so the host writes the entry itself.
 */
export function recordAudit(project: BareProject, event: AuditEvent): Promise<void> {
  return withStore(project, (store) => {
    const key = readKey() ?? createKey();
    const actor = Deno.env.get("USER") ?? Deno.env.get("USERNAME") ?? "unknown";
    const append = (next: AuditEvent) => {
      const previous = store.get<ChainHead>("SELECT seq, mac FROM audit ORDER BY seq DESC LIMIT 1");
      const entry = seal(key, previous, { at: Date.now(), actor, ...next });
      store.run("INSERT INTO audit VALUES (?, ?, ?)", entry.seq, entry.body, entry.mac);
      return entry;
    };
    let mended = false;
    const { seq, mac } = store.write(() => {
      const head = readHead(project);
      // A new entry moves the head on, which must not hide that the old one is gone.
      if (head && !store.get("SELECT 1 FROM audit WHERE seq = ? AND mac = ?", head.seq, head.mac)) {
        mended = true;
        append({ action: GAP, subject: "audit", data: { expected: head.seq } });
      }
      return append(mapStrings(event, project.redact));
    });
    using _lock = lockVaults();
    if (seq > (readHead(project)?.seq ?? 0) || mended) {
      writeDurably(headPath(project), JSON.stringify({ seq, mac }));
    }
  });
}

/** Checks the chain, and that the project's evidence and approvals are as it recorded them. */
export function verifyAudit(project: Project): Promise<{ entries: number; fault?: string }> {
  return withStore(project, (store) => {
    const head = readHead(project);
    return store.read(() => {
      const entries = store.all<AuditEntry>("SELECT seq, body, mac FROM audit ORDER BY seq");
      const fault = findFault(readKey() ?? "", entries, head) ??
        findUnsealed(store, entries.map(({ body }) => JSON.parse(body)));
      return { entries: entries.length, fault };
    });
  });
}

/** Records that a person accepts the gaps so far, as after restoring a backup. Edits still show. */
export async function acceptAudit(project: Project): Promise<void> {
  const sql = "SELECT coalesce(max(id), 0) AS id FROM evidence";
  const { id } = await withStore(project, (store) => store.get<{ id: number }>(sql)!);
  await recordAudit(project, {
    action: ACCEPTED,
    subject: "audit",
    data: { lastEvidence: id, until: Date.now() },
  });
}

/** The latest entries, oldest first. */
export async function latestAudit(project: Project, limit: number) {
  const sql = "SELECT seq, body FROM audit ORDER BY seq DESC LIMIT ?";
  return (await withStore(project, (store) => store.all<AuditEntry>(sql, limit))).reverse().map(
    unseal,
  );
}

function findUnsealed(store: Store, events: AuditEvent[]): string | undefined {
  const accepted = events.findLastIndex(({ action }) => action === ACCEPTED);
  const gap = events.findIndex(({ action }, at) => action === GAP && at > accepted);
  if (gap >= 0) return `its tail was cut before entry ${gap + 1} was added`;
  const sealed = new Set(
    events.map(({ action, subject, data }) =>
      action === "approval"
        ? `approval ${subject} ${data.kind} ${data.source}`
        : `${action} ${data.id} ${data.tree} ${data.treeAfter} ${data.exitCode} ${
          Number(data.timedOut)
        }`
    ),
  );
  const rows = store.all<{ facts: string; name: string }>(
    `SELECT concat_ws(' ', 'evidence', id, tree, tree_after, exit_code, timed_out) AS facts,
       'evidence ' || id AS name FROM evidence WHERE id > ?
     UNION ALL SELECT concat_ws(' ', 'approval', run, kind, source), 'an approval of run ' || run
       FROM approvals WHERE approved_at > ?`,
    Number(events[accepted]?.data.lastEvidence ?? 0),
    Number(events[accepted]?.data.until ?? 0),
  );
  const unsealed = rows.find(({ facts }) => !sealed.has(facts));
  return unsealed && `${unsealed.name} is not as the trail recorded it`;
}

async function withStore<T>(location: Location, action: (store: Store) => T): Promise<T> {
  const sharedDrive = await isOnSharedDrive(location);
  const store = new Store({
    stateDir: location.stateDir,
    copyDir: copyIfReadOnly(location),
    sharedDrive,
  });
  try {
    await store.refresh();
    return action(store);
  } catch (error) {
    throw store.explain(error);
  } finally {
    store.close();
  }
}

function keyPath(): string {
  return join(userFolder(), "audit", "key");
}

function readKey(): string | undefined {
  return readTextIfPresent(keyPath())?.trim();
}

function createKey(): string {
  using _lock = lockVaults();
  Deno.mkdirSync(join(userFolder(), "audit"), { recursive: true, mode: 0o700 });
  if (readKey() === undefined) {
    writeDurably(keyPath(), crypto.getRandomValues(new Uint8Array(32)).toHex());
  }
  return readKey()!;
}

// By the folder's birth as well as its path, since a fresh clone may be put where an old one was.
function headPath({ stateDir }: Location): string {
  const born = statIfPresent(stateDir)?.birthtime?.getTime();
  return join(userFolder(), "audit", `${sha256(`${stateDir} ${born}`).slice(0, 32)}.json`);
}

function readHead(location: Location): ChainHead | undefined {
  const text = readTextIfPresent(headPath(location), decodeLossily);
  return text === undefined ? undefined : JSON.parse(text);
}
