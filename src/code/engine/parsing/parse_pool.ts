import type { HostServices } from "../../../core/engine/context.ts";
import { formatOf, isDocument } from "./file_text.ts";
import { type ParsedFile, parseFile } from "./parse_file.ts";
import { type ParseThread, startParseThread } from "./parse_thread.ts";

/** One file for a parse worker. */
export interface ParseJob {
  path: string;
  bytes: Uint8Array;
  want: "parsed" | "text";
}

/** A worker's answer to its oldest job. */
export type ParseReply = { result: ParsedFile | string | undefined } | { error: string };

/** A thread keeps the memory that its largest file took, so one thread takes all over this size. */
export const LARGE_FILE_BYTES = 250_000;
/** A worker takes about as long to warm up as this much source takes to parse. */
const BYTES_WORTH_A_WORKER = 400_000;
/** Enough to keep a worker busy while this thread parses a file or writes a batch. */
const QUEUED_BYTES_PER_WORKER = 200_000;
/** How long this thread parses before it lets in the workers' replies and other calls. */
const LONGEST_TURN_MS = 20;
const MAX_WORKERS = 16;
const JOB_TIME_LIMIT_MS = 20_000;

/** A worker and its queue. A job that crashes or hangs it fails alone. */
export class ParseWorker {
  readonly #queue: { job: ParseJob; settle(result: unknown): void }[] = [];
  #thread?: ParseThread<ParseJob>;
  #timer?: ReturnType<typeof setTimeout>;
  queuedBytes = 0;

  constructor(private readonly host: HostServices) {}

  /** The job's result, or `undefined` if it failed. */
  run<Result>(job: ParseJob): Promise<Result | undefined> {
    const { promise, resolve } = Promise.withResolvers<unknown>();
    this.#queue.push({ job, settle: resolve });
    this.queuedBytes += job.bytes.length;
    this.#start().send(job);
    if (this.#queue.length === 1) this.#watch();
    return promise as Promise<Result | undefined>;
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#thread?.stop();
    this.#thread = undefined;
  }

  #start(): ParseThread<ParseJob> {
    return this.#thread ??= startParseThread(
      this.host,
      // A parser that threw may have left its memory in any state.
      (reply: ParseReply) => "error" in reply ? this.#restart() : this.#settle(reply.result),
      () => this.#restart(),
    );
  }

  #restart(): void {
    this[Symbol.dispose]();
    this.#settle(undefined);
    for (const { job } of this.#queue) this.#start().send(job);
  }

  #settle(result: unknown): void {
    const oldest = this.#queue.shift();
    this.queuedBytes -= oldest?.job.bytes.length ?? 0;
    this.#watch();
    oldest?.settle(result);
  }

  #watch(): void {
    clearTimeout(this.#timer);
    if (this.#queue.length > 0) this.#timer = setTimeout(() => this.#restart(), JOB_TIME_LIMIT_MS);
  }
}

/** A file to parse, and what is known of those that follow it. */
export interface Submission {
  path: string;
  bytes: Uint8Array;
  /** Of those that any thread may take. */
  bytesLeft: number;
  /** Whether its language has so little source that only one thread should load it. */
  rare: boolean;
}

/**
 * Parses files on all cores. This thread is one of them, so a small update starts no worker and
 * finds its parsers warm.
 */
export class ParsePool {
  readonly #workers: ParseWorker[] = [];
  readonly #underWay = new Set<Promise<void>>();
  #pausedAt = performance.now();

  constructor(private readonly host: HostServices) {}

  /** Takes a file and resolves when there is room for another. `done` gets it parsed, or nothing. */
  async submit(file: Submission, done: (parsed: ParsedFile | undefined) => void): Promise<void> {
    const { path, bytes } = file;
    if (performance.now() - this.#pausedAt > LONGEST_TURN_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      this.#pausedAt = performance.now();
    }
    const worker = await this.#workerFor(file);
    if (!worker) return done(await parseFile(path, bytes).catch(() => undefined));
    const job = worker.run<ParsedFile>({ path, bytes, want: "parsed" }).then((result) => {
      this.#underWay.delete(job);
      done(result);
    });
    this.#underWay.add(job);
  }

  /** Resolves when every file that was submitted is done, and ends the workers. */
  async drain(): Promise<void> {
    await Promise.all(this.#underWay);
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers) worker[Symbol.dispose]();
  }

  async #workerFor({ path, bytes, bytesLeft, rare }: Submission) {
    // The libraries that read documents get a thread that can be stopped.
    const needsWorker = isDocument(formatOf(path));
    if (bytes.length > LARGE_FILE_BYTES && !needsWorker) return undefined;
    const useful = Math.floor(bytesLeft / BYTES_WORTH_A_WORKER);
    const wanted = Math.min(navigator.hardwareConcurrency - 1, MAX_WORKERS, useful);
    if (this.#workers.length < Math.max(wanted, +needsWorker)) {
      this.#workers.push(new ParseWorker(this.host));
    }
    if (rare) return this.#workers[0];
    // A worker must outlast the file that this thread takes, yet finish when this thread does.
    const room = Math.min(QUEUED_BYTES_PER_WORKER + bytes.length, bytesLeft + 1);
    while (true) {
      const worker = this.#workers.find(({ queuedBytes }) => queuedBytes < room);
      if (worker || !needsWorker) return worker;
      await Promise.race(this.#underWay);
    }
  }
}
