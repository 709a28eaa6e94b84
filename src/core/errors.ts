/** Stable names for the ways a request fails. Programs may match on these. */
export type ErrorCode =
  | "usage"
  | "invalid"
  | "not-found"
  | "conflict"
  | "blocked"
  | "needs-approval"
  | "needs-evidence"
  | "limit"
  | "denied"
  | "unavailable"
  | "damaged"
  | "internal";

/** A failure that the user or the model can act on. The message says what to do next. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** An error as plain data: what crosses a thread boundary and what every surface prints. */
export interface Failure {
  code: ErrorCode;
  message: string;
  details: Record<string, unknown>;
}

/** Describes anything that was thrown. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Refusal) {
    return { code: error.code, message: error.message, details: error.details };
  }
  const message = messageOf(error);
  const fromTheSystem = /\(os error \d+\)/.test(message);
  return { code: fromTheSystem ? "unavailable" : "internal", message, details: {} };
}

/** A failure as an error to throw again. */
export function fromFailure({ code, message, details }: Failure): Refusal {
  return new Refusal(code, message, details);
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
