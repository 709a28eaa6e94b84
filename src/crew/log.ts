import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Location } from "../core/project/location.ts";
import { ifPresent } from "../lib/files.ts";
import { tryJson } from "../lib/json.ts";
import { clip } from "../lib/text/phrases.ts";
import { redactorFor } from "../secrets/mod.ts";
import type { CrewPaths } from "./paths.ts";

const LONGEST_LINE = 2_000;
/** What one attempt may add to the log, so that a worker in a loop cannot fill the disk. */
const CHARACTERS_PER_ATTEMPT = 2_000_000;

/** A line of a crew's log. */
export interface LogLine {
  at: number;
  task?: string;
  /** Whether the supervisor wrote it, and not a worker. */
  event?: boolean;
  text: string;
}

/** The file of a crew's log: a JSON object on each line. */
export function logFile({ records }: CrewPaths): string {
  return join(records, "log.jsonl");
}

/** Writes a crew's log, without secrets or control codes. */
export class CrewLog {
  constructor(
    private readonly location: Location,
    private readonly crewPaths: CrewPaths,
    private readonly onEvent: (line: LogLine) => void,
  ) {}

  /** Notes something that the supervisor did or saw. */
  event(text: string, task?: string): void {
    this.#append(text, { task, event: true }).forEach(this.onEvent);
  }

  /** A function that logs the output of one attempt. */
  output(task?: string): (text: string) => void {
    let room = CHARACTERS_PER_ATTEMPT;
    return (text) => {
      if (room <= 0) return;
      for (const line of this.#append(text, { task })) room -= line.text.length + 50;
      if (room <= 0) this.event("It has printed too much, so the rest is not logged", task);
    };
  }

  #append(text: string, source: Pick<LogLine, "task" | "event">): LogLine[] {
    const lines = redactorFor(this.location)(stripVTControlCharacters(text)).split("\n")
      .map((line) => clip(line.replace(/\p{Cc}/gu, " ").trimEnd(), LONGEST_LINE)).filter(Boolean)
      .map((text) => ({ at: Date.now(), ...source, text }));
    const records = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    Deno.writeTextFileSync(logFile(this.crewPaths), records, { append: true });
    return lines;
  }
}

/** A function that returns the lines added to a crew's log since it was last called. */
export function logReader(crewPaths: CrewPaths): () => LogLine[] {
  let offset = 0;
  return () => {
    using file = ifPresent(() => Deno.openSync(logFile(crewPaths)));
    if (!file) return [];
    const bytes = new Uint8Array(Math.max(0, file.statSync().size - offset));
    file.seekSync(offset, Deno.SeekMode.Start);
    const added = bytes.subarray(0, file.readSync(bytes) ?? 0);
    const whole = added.subarray(0, added.lastIndexOf(10) + 1);
    offset += whole.length;
    // A power cut or a full disk may have torn a line.
    return new TextDecoder().decode(whole).split("\n")
      .flatMap((line) => tryJson(line) as LogLine | undefined ?? []);
  };
}
