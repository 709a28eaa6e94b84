/** The lines of a check's output that are likely to say what went wrong, the likeliest first. */
const TELLING = [
  /\w*(?:error|exception)\b.*: *\S|^E {3}|panic|\bexpected\b/i,
  /error|exception|fail|cannot|not ok|[✗✖]/i,
];
const MAX_LINES = 3;

/** What the output of a failure comes to, in a few of its lines. */
export function tellingLines(output: string): string {
  const lines = [...new Set(output.split("\n").map((line) => line.trim().slice(0, 1000)))]
    .filter(Boolean);
  const telling = TELLING.flatMap((pattern) => lines.filter((line) => pattern.test(line)));
  return (telling.length > 0 ? [...new Set(telling)].slice(0, MAX_LINES) : lines.slice(-MAX_LINES))
    .join(" ");
}
