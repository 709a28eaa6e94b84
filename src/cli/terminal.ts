import type { Caller } from "../core/operation.ts";

const CLEAR_LINE = "\r\x1b[2K";

/** The person or script at the command line. */
export function terminalCaller(json: boolean, signal: AbortSignal): Caller {
  const interactive = !json && !Deno.env.get("CI") && Deno.stdin.isTerminal() &&
    Deno.stdout.isTerminal();
  return {
    surface: "cli",
    session: crypto.randomUUID(),
    interactive,
    signal,
    progress: (message) => {
      if (!Deno.stderr.isTerminal()) return;
      writeToStderr(CLEAR_LINE + message.slice(0, Deno.consoleSize().columns - 1));
    },
    confirm: (question) => {
      if (!interactive) return Promise.resolve(undefined);
      const lines = printable(question).split("\n");
      console.log(lines.slice(0, -1).join("\n"));
      return Promise.resolve(confirm(lines.at(-1)) ? "terminal" : undefined);
    },
  };
}

/** Removes the progress line, if there is one. */
export function clearProgress(): void {
  if (Deno.stderr.isTerminal()) writeToStderr(CLEAR_LINE);
}

/** Stored text must not drive the terminal: of all control codes, only colours get through. */
export function printable(text: string): string {
  const colour = !Deno.noColor && Deno.stdout.isTerminal();
  return text.replace(
    // deno-lint-ignore no-control-regex
    /\x1b\[(?:[0-2]|22|3[0-79]|9[0-7])m|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g,
    (code) => colour && code.length > 1 ? code : "",
  );
}

function writeToStderr(text: string): void {
  Deno.stderr.writeSync(new TextEncoder().encode(text));
}
