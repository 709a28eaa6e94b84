import type { Input } from "../project/inputs/find_inputs.ts";
import type { Store } from "./store.ts";

/** The project's tracked and unignored files, as git lists them. */
export interface GitListing {
  /** Their paths, each ended by a NUL. */
  paths: string;
  /** Files whose names Deno cannot open, by their quoted names, with git's hash of each. */
  oddlyNamed: [path: string, hash: string][];
  /** Where there are submodules, all that they and the project track, each path ended by a NUL. */
  withSubmodules: string;
  /** For a package that is a project of its own, the rest of its repository. */
  beyondRoot: Input[];
}

/** The far ends of a parse thread's channels. Any message on `control` means that it is over. */
export interface ThreadPorts {
  jobs: MessagePort;
  control: MessagePort;
}

/** What the engine may ask of the host, having no right to do it itself. */
export interface HostServices {
  /** Outside git there is no listing. */
  listFiles(): Promise<GitListing | undefined>;
  /** Removes the project's secrets from names that the engine found by itself and means to store. */
  redact(names: string[]): Promise<string[]>;
  startParseThread(ports: ThreadPorts): void;
}

/** Turns texts into vectors, by a model that runs outside the engine. */
export interface Embedder {
  /** Stands for the model. Vectors of different models cannot be compared. */
  id: string;
  /** A vector for each text, which is empty if the model cannot read that text. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** All that a function of the engine gets besides its arguments. */
export interface EngineContext {
  /** The worktree, which the engine may read. */
  root: string;
  /** The only folder it may write. Call `ensureStateDir` before putting a file there. */
  stateDir: string;
  /** Whether SQLite files there must avoid WAL. */
  sharedDrive: boolean;
  store: Store;
  host: HostServices;
  /** Absent if the user has no model, and in hooks, which must not wait for one. */
  embedder?: Embedder;
  /** Tells whoever is waiting how far a long job has come. */
  progress(message: string): void;
}
