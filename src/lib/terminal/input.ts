import { Refusal } from "../../core/errors.ts";
import { decodeText } from "../text/decode.ts";

const MOST_BYTES_A_CHARACTER = 3;

/** Reads standard input to its end, or refuses `action` if it is not text or is over `limit`. */
export async function readStdin(limit: number, action: string): Promise<string> {
  const tooLong = () =>
    new Refusal("limit", `Cannot ${action}: the input is longer than ${limit} characters`);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of Deno.stdin.readable) {
    if ((size += chunk.length) > (limit + 1) * MOST_BYTES_A_CHARACTER) throw tooLong();
    chunks.push(chunk);
  }
  const text = decodeText(await new Blob(chunks).bytes(), "standard input");
  if (text.length > limit) throw tooLong();
  return text;
}

// With these marks on, a terminal says where a paste starts and ends, so its newlines are not Enter.
const [MARK_PASTES, STOP_MARKING] = ["\x1b[?2004h", "\x1b[?2004l"];
const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
// deno-lint-ignore no-control-regex
const KEYSTROKE = /\x1b\[[\d;]*[~A-Za-z]|\r\n|[^]/gu;

/** Asks at the terminal for a value, showing nothing of it, not even its length. */
export async function promptHidden(question: string): Promise<string> {
  const say = (text: string) => Deno.stderr.writeSync(new TextEncoder().encode(text));
  let typed: string[] = [];
  let pasting = false;
  Deno.stdin.setRaw(true);
  say(MARK_PASTES + question);
  try {
    const decoder = new TextDecoder();
    const buffer = new Uint8Array(1 << 16);
    while (true) {
      const size = await Deno.stdin.read(buffer);
      const input = size === null
        ? "\x03"
        : decoder.decode(buffer.subarray(0, size), { stream: true });
      const keys = input.match(KEYSTROKE) ?? [];
      for (const [at, key] of keys.entries()) {
        if (key === PASTE_START || key === PASTE_END) pasting = key === PASTE_START;
        else if (/^[\r\n]/.test(key)) {
          // Nobody types on in the same instant as Enter: that is a paste without marks.
          if (!pasting && at === keys.length - 1) return typed.join("");
          typed.push("\n");
        } else if (key === "\x03" || key === "\x04") {
          throw new Refusal("blocked", "Cancelled: nothing was stored");
        } else if (key === "\x7f" || key === "\b") typed.pop();
        else if (key === "\x15") typed = [];
        else if (key >= " " || key === "\t") typed.push(key);
      }
    }
  } finally {
    Deno.stdin.setRaw(false);
    say(`${STOP_MARKING}\n`);
  }
}
