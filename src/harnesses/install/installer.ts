import { dirname } from "node:path";
import { VERSION } from "../../../embedded.ts";
import { type ErrorCode, toFailure } from "../../core/errors.ts";
import { InstallTakeover } from "../../takeover/mod.ts";
import { harnessNamed } from "./choose.ts";
import { Document } from "./edit/document.ts";
import { type Executable, needsCopy, placeExecutable, removeExecutable } from "./executable.ts";
import { manifestPath } from "./installed.ts";
import {
  formatManifest,
  type Installation,
  type Manifest,
  parseManifest,
  type Skippable,
  withPaths,
} from "./manifest.ts";
import { harnessFolder, type Machine } from "../profile/paths.ts";
import type { Kept, Planning } from "./plan/context.ts";
import { Draft, type FileChange, missingFolders } from "./plan/draft.ts";
import { planOwnFiles } from "./plan/own_files.ts";
import { type InstallTarget, layoutAt, piecesFor, serverValue } from "./plan/pieces.ts";
import { planSharedFiles } from "./plan/shared_files.ts";
import { NAME } from "../profile/harness.ts";
import { HARNESSES } from "../list.ts";
import type { Squad } from "../squad/prompts.ts";
import { checkWritable, removeEmptyFolders, Transactions } from "./transaction.ts";

/** Whose files are changed, and how firmly. */
export interface InstallScope {
  machine: Machine;
  /** The repository, for a team's install. Otherwise it is the user's home. */
  project?: string;
  force?: boolean;
  dryRun?: boolean;
}

/** What happened, or would happen, to one installation. */
export interface InstallOutcome {
  id: string;
  name: string;
  changes: FileChange[];
  kept: Kept[];
  notes: string[];
  /** Why nothing was changed. */
  error?: string;
  /** The kind of `error`. */
  code?: ErrorCode;
  /** The server's entry, if it is left to the user to add. */
  paste?: { path?: string; text: string };
}

/** Changes a home or a project, one installation at a time, each whole or not at all. */
export class Installer implements Disposable {
  readonly #scope: InstallScope;
  readonly #transactions?: Transactions;
  readonly #draft: Draft;
  readonly #takeover = new InstallTakeover();
  #manifest: Manifest;

  constructor(scope: InstallScope) {
    const { machine, project, dryRun } = scope;
    this.#scope = scope;
    this.#draft = new Draft(project ?? machine.home, project !== undefined);
    this.#transactions = dryRun ? undefined : new Transactions(machine.home);
    try {
      const path = manifestPath(this.#draft.root);
      const manifest = parseManifest(this.#draft.read(path), path);
      this.#manifest = withPaths(manifest, (name) => this.#draft.name(name));
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  get manifest(): Readonly<Manifest> {
    return this.#manifest;
  }

  get backups(): string | undefined {
    return this.#transactions?.backups;
  }

  /** Where an installation is, by the variables that it was made with. */
  siteOf({ harness, variables }: Installation): InstallTarget {
    const { machine, project } = this.#scope;
    // A team's files are committed, so they cannot hold one person's path.
    const bin = this.#manifest.executable?.path ?? NAME;
    return { harness: harnessNamed(harness), machine: { ...machine, variables }, project, bin };
  }

  /** Makes `executable` the one that harnesses start. Says whether a file had to be copied. */
  useExecutable(executable: Executable): boolean {
    const copy = needsCopy(executable);
    const { path, link, copied } = executable;
    const folders = missingFolders([...copied ? [path] : [], ...link ? [link] : []]);
    this.#commit({
      ...this.#manifest,
      executable,
      folders: [...this.#manifest.folders, ...folders.map((folder) => this.#draft.name(folder))],
    });
    if (this.#transactions) placeExecutable(executable, copy);
    return copy;
  }

  /** Removes the executable and the manifest. No installation may be left to start it. */
  removeExecutable(): void {
    const { executable, ...rest } = this.#manifest;
    if (executable && this.#transactions) removeExecutable(executable);
    this.#commit(rest);
  }

  /** Brings an installation up to date with `squad`. `skipOnce` is not remembered. */
  wire(
    owner: string,
    installation: Installation,
    squad: Squad,
    skipOnce: Skippable[] = [],
  ): InstallOutcome {
    const site = this.siteOf(installation);
    const skip = [...installation.skip, ...skipOnce];
    const outcome = this.#change(owner, { ...installation, skip }, (planning) => {
      this.#takeover.clearHarness(planning, site, squad);
      const { files, parts, notes } = piecesFor(site, squad, this.#draft);
      const note = site.project && site.harness.projectTrust?.problem || site.harness.note;
      planning.notes.push(...notes, ...note && !this.#manifest.installations[owner] ? [note] : []);
      planOwnFiles(planning, files);
      planSharedFiles(planning, parts);
      this.#takeover.clearProgram(planning, site);
      planning.manifest.installations[owner] = { ...installation, version: VERSION };
      planning.manifest.version = VERSION;
    });
    if (site.harness.byHand && !site.project) {
      const folder = harnessFolder(site.harness, site.machine);
      outcome.notes.push(`Give your client the rules and skills in "${folder}"`);
      return { ...outcome, paste: { text: entryToPaste(site)!.text } };
    }
    const isLocked = outcome.code === "denied" || outcome.code === "unavailable";
    if (isLocked) {
      outcome.notes.push("With --no-config-merge, all but the config files is installed");
    }
    return isLocked || skip.includes("config")
      ? { ...outcome, paste: entryToPaste(site) }
      : outcome;
  }

  /** Removes an installation, going by the manifest alone. */
  unwire(owner: string): InstallOutcome {
    const installation = { ...this.#manifest.installations[owner]!, skip: [] };
    return this.#change(owner, installation, (planning) => {
      planSharedFiles(planning, []);
      planOwnFiles(planning, []);
      delete planning.manifest.installations[owner];
    });
  }

  #change(owner: string, { harness, skip }: Installation, plan: (planning: Planning) => void) {
    const name = HARNESSES.find(({ id }) => id === harness)?.name ?? harness;
    const outcome: InstallOutcome = {
      id: harness,
      name: name + owner.slice(harness.length),
      changes: [],
      kept: [],
      notes: [],
    };
    const manifest = structuredClone(this.#manifest);
    const { kept, notes } = outcome;
    const [{ force = false }, { isObsolete }] = [this.#scope, this.#takeover];
    try {
      plan({ draft: this.#draft, manifest, owner, force, skip, kept, notes, isObsolete });
      return { ...outcome, changes: this.#commit(manifest) };
    } catch (error) {
      this.#draft.discard();
      const { code, message } = toFailure(error);
      return { ...outcome, kept: [], notes: [], error: message, code };
    }
  }

  #commit(manifest: Manifest): FileChange[] {
    const draft = this.#draft;
    const changes = draft.changes();
    const written = changes.filter(({ after }) => after !== undefined).map(({ path }) => path);
    const made = missingFolders(written).map((folder) => draft.name(folder));
    const folders = [...new Set([...manifest.folders, ...made])];
    const inUse = this.#foldersInUse(manifest);
    manifest.folders = folders.filter((folder) => inUse.has(folder));
    const isNeeded = manifest.executable || Object.keys(manifest.installations).length > 0;
    const path = manifestPath(draft.root);
    const personal = !this.#scope.project;
    draft.write(path, isNeeded ? formatManifest(manifest) : undefined, { private: personal });
    const unused = folders.filter((folder) => !inUse.has(folder)).map((name) => draft.real(name));
    checkWritable(draft.changes());
    if (this.#transactions) {
      const marked = draft.changes().map((c) => ({ ...c, private: c.private && personal }));
      this.#transactions.apply(marked);
      removeEmptyFolders([...unused, ...personal ? [] : [dirname(path)]]);
    }
    draft.keep();
    this.#manifest = manifest;
    return changes;
  }

  #foldersInUse({ files, shared, executable }: Manifest): Set<string> {
    const programs = [executable?.path, executable?.link].flatMap((path) =>
      path ? `${this.#draft.name(dirname(path))}/${NAME}` : []
    );
    const folders = new Set<string>();
    for (const name of [...Object.keys(files), ...Object.keys(shared), ...programs]) {
      for (let at = dirname(name); !folders.has(at); at = dirname(at)) folders.add(at);
    }
    return folders;
  }

  [Symbol.dispose](): void {
    this.#transactions?.[Symbol.dispose]();
  }
}

function entryToPaste(site: InstallTarget): InstallOutcome["paste"] {
  const { layout: { server }, locate } = layoutAt(site);
  if (!server) return undefined;
  const document = new Document("", server.format ?? "jsonc");
  document.set(server.identity ? [...server.key, 0] : server.key, serverValue(server, site.bin));
  return { path: locate(server.files.at(-1)!), text: document.text };
}
