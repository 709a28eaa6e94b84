// Reads a pasted bug report, feature request or trace, most of which is not about the fault.
import { isStopWord } from "../../../lib/text/analyser.ts";

/** What a line of a report is. `trace` is the source that a trace quotes under its frames. */
export type Zone = "title" | "prose" | "error" | "code" | "trace";

/** A line that may say something of the fault. */
export interface ReportLine {
  text: string;
  zone: Zone;
}

/** A place in a stack trace. `depth` is 0 where the error arose. */
export interface Frame {
  path: string;
  line?: number;
  depth: number;
}

/** A report without its template and its list of versions. */
export interface Report {
  lines: ReportLine[];
  frames: Frame[];
}

/** One line of this length is a request, however it is worded. */
const LONGEST_REQUEST = 300;
const LONGEST_TITLE = 200;

const LINE_END = /\r\n?|\n/;
const LINE_PIECE = /[^]{1,2000}(?:\s|$)|[^]{2000}/g;

const HEADING = /^\s*(?:#{1,6} +(.*)|\*\*([^*]*)\*\*:?|<summary>(.*)|([\w /]{1,32}):?)\s*$/;
const TEMPLATE_WORDS =
  /\b(?:descri|reproduc|expected|actual|current|observed|summary|steps|context|screenshots?|additional|what happened|output|logs?|solution|alternatives)/i;
const SURROUNDINGS =
  /\b(?:versions?|environment|system|platform|os|install\w*|checklist|dependencies|backend|browser)\b/i;
/** "It fails on install:" comes before the fault, and not before a list of versions. */
const SYMPTOM = /\b(?:fail|crash|break|throw|error)/i;
const ONLY_TEMPLATE = new RegExp(
  `^(?:(?:${TEMPLATE_WORDS.source}|${SURROUNDINGS.source}|the|to|bug|issue|behaviou?r)\\w*[ ?:]*){1,4}$`,
  "i",
);
/** One `#` may as well begin a comment in a pasted list of versions. */
const SECTION = /^#{2,3} /;
const BOILERPLATE =
  /^\s*(?:[-*] \[[ xX]\]|_No response_|\(last modified by|<\/?details>\s*$|Traceback \(|-{3,}|={3,})/;
const VERSION = /^[\s*|-]*[\w@ ./()+-]{1,40}?[\s:=|@]+[v^~]?\d+\.\d+[^()]{0,40}(?:\(.*)?$/;
const ERROR =
  /^(?:E +|Uncaught |Caused by: |Exception in thread \S+ |\S+:\d+: )?(?:[\w.$]*(?:Error|Exception|Warning)\b[\w []*\]?:|panic:|error(?:\[\w+\])?:|fatal:|Exception Value:)/;
const UNSPACED_SENTENCE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{6}/u;
const TITLE_TAG = /^(?:#+ *)?(?:\[[\w /]+\]:? *|(?:bug|feature(?: request)?|enh|issue|title): *)*/i;
/** A link to a file of the project is kept as its path and line. */
const LINK = /https?:\/\/(?:\S*?\/blob\/[^/\s]+\/([^\s#)]+)(?:#L(\d+))?)?[^\s)]*/g;
const JVM_FRAME = /^\s*at (?:[\w.@-]+\/+)?((?:\w+\.)*)[\w$]+\.[\w$<>]+\((\w+\.\w+):(\d+)\)/;
const FRAMES = [
  /^\s*File "([^"]+)",? (?:line (\d+)|in )/,
  /^\s*(?:File |at (?:.*\()?|from |#\d+ .* at )?(\S+\.\w+):(\d+)(?:[:,)]|\s+\+0x|\s*$)/,
  /^\s*#\d+ (\S+\.\w+)\((\d+)\):/,
  /^\s*at .* in (.+\.\w+):line (\d+)/,
  /^(\S+\.py) in [\w<]/,
];

/** Whether a query is a whole text, and not one request. */
export function isReport(text: string): boolean {
  return text.length > LONGEST_REQUEST || text.trim().split(LINE_END).length > 2;
}

/** Sorts a report's lines by what they can tell. */
export function readReport(text: string): Report {
  const lines: ReportLine[] = [];
  const traces: Omit<Frame, "depth">[][] = [];
  let [isFenced, isInTrace, isInSurroundings] = [false, false, false];
  const written = text.replace(/<!--(?:(?!<!--)[^])*?-->/g, "").trim().split(LINE_END)
    // Patterns take quadratic time over a long line, and longer still over a long blank.
    .flatMap((line) => line.replace(/(\s{8})\s+/g, "$1").match(LINE_PIECE) ?? [""]);
  for (const [at, line] of written.entries()) {
    const frame = frameIn(line);
    if (frame) {
      if (!isInTrace) traces.push([]);
      traces.at(-1)!.push(frame);
      isInTrace = true;
      continue;
    }
    if (/^\s*(?:```|~~~)(?!.*```)/.test(line)) [isFenced, isInTrace] = [!isFenced, false];
    if (/^\s*(?:(?:```|~~~)\w*)?\s*$/.test(line) || BOILERPLATE.test(line)) continue;
    const heading = isFenced ? undefined : HEADING.exec(line)?.slice(1).join("");
    // A title may use a template's words, as "Logs are lost on install" does, but has others too.
    if (heading && (at > 0 || ONLY_TEMPLATE.test(heading.trim()))) {
      const isSurroundings = SURROUNDINGS.test(heading) && !SYMPTOM.test(heading);
      const isTemplate = isSurroundings || TEMPLATE_WORDS.test(heading);
      if (isTemplate || SECTION.test(line)) isInSurroundings = isSurroundings;
      if (isTemplate) continue;
    }
    const zone = zoneOf(line, { isFirst: at === 0, isFenced, isInTrace });
    isInTrace = zone === "trace";
    if (zone === "code" && (isInSurroundings || VERSION.test(line))) continue;
    const plain = line.replace(LINK, (_, path = "", line) => line ? `${path}:${line}` : path);
    lines.push({ zone, text: zone === "title" ? plain.replace(TITLE_TAG, "") : plain });
  }
  return { lines, frames: traces.flatMap(withDepths) };
}

function zoneOf(
  line: string,
  { isFirst, isFenced, isInTrace }: { isFirst: boolean; isFenced: boolean; isInTrace: boolean },
): Zone {
  if (isFirst && line.length <= LONGEST_TITLE) return "title";
  if (ERROR.test(line.trim())) return "error";
  if (isInTrace && /^(?:\s|-*> |[\w./*()]+\(.*\)$)/.test(line)) return "trace";
  if (isFenced || /^(?:\t| {4}|>>>)/.test(line)) return "code";
  // Trackers without Markdown show code as they show sentences, but it has few of their small words.
  if (UNSPACED_SENTENCE.test(line)) return "prose";
  const words = line.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const small =
    words.filter((word) => isStopWord(word.toLowerCase()) || /[^ -~]/.test(word)).length;
  const isSentence = small >= Math.max(2, words.length / 8) ||
    words.length > 3 && !/[=({;]|\d\.\d/.test(line);
  return isSentence ? "prose" : "code";
}

function frameIn(line: string): Omit<Frame, "depth"> | undefined {
  const [, folder, file, number] = JVM_FRAME.exec(line) ?? [];
  if (file) return { path: folder!.replaceAll(".", "/") + file, line: Number(number) };
  const [, path, at] = FRAMES.map((frame) => frame.exec(line)).find(Boolean) ?? [];
  return path ? { path: path.replaceAll("\\", "/"), line: Number(at) || undefined } : undefined;
}

/** Python prints the place of the error last, and all others print it first. */
function withDepths(trace: Omit<Frame, "depth">[]): Frame[] {
  const inward = trace.some(({ path }) => path.endsWith(".py")) ? trace.toReversed() : trace;
  return inward.map((frame, depth) => ({ ...frame, depth }));
}
