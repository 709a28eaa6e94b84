import process from "node:process";

/** Takes over the terminal's second screen until it is disposed, so that no scrollback is lost. */
export function liveScreen(): Disposable & { draw(text: string): void } {
  process.stdout.write("\x1b[?1049h\x1b[?25l");
  return {
    draw(text) {
      // Each line is cleared before it is drawn: clearing after would erase a full line's last cell.
      const lines = text.split("\n").map((line) => `\x1b[2K${line}`);
      if (lines.length < Deno.consoleSize().rows) lines.push("\x1b[J");
      process.stdout.write(`\x1b[H${lines.join("\n")}`);
    },
    [Symbol.dispose]: () => void process.stdout.write("\x1b[?25h\x1b[?1049l"),
  };
}
