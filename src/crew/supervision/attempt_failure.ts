import type { TaskSpec } from "../../runs/engine/mod.ts";

const SHOWN_OUTPUT = 1_100;

/** Why an attempt does not land. The next attempt's brief quotes it. */
export class AttemptFailure extends Error {
  constructor(
    message: string,
    /** Whether trying again can help, and any work that must land first. */
    readonly next: { retry: boolean; repair?: Omit<TaskSpec, "id"> } = { retry: true },
  ) {
    super(message);
  }
}

/** An attempt's failure to pass a check, with the end of what it printed. */
export function checkFailure(name: string, reason: string, output = ""): AttemptFailure {
  const end = output.trim().slice(-SHOWN_OUTPUT).toWellFormed();
  return new AttemptFailure(`Check "${name}" ${reason}${end && `:\n${end}`}`);
}
