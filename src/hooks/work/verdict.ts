import { unstyled } from "../../lib/text/phrases.ts";
import type { HookEvent } from "../events/event.ts";

const FAILED =
  /\b[1-9]\d* (?:failed|failing|failures?)\b|^(?:--- )?FAIL(?:ED)?\b|^[#ℹ] fail [1-9]|test result: FAILED|BUILD FAIL/m;
const PASSED =
  /\b[1-9]\d* (?:passed|passing)\b|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^OK\b|^[#ℹ] fail 0|BUILD SUCCESS/m;

/**
 * How a command ended, if that can be told. Codex gives hooks no exit code, and after `| tail` the
 * code is the filter's, so a test runner's own summary counts too.
 */
export function verdictOf(
  { exitCode, output }: Pick<HookEvent, "exitCode" | "output">,
  { endsWithCore, runsTests }: { endsWithCore: boolean; runsTests: boolean },
): "passed" | "failed" | undefined {
  if (exitCode !== undefined && endsWithCore) return exitCode === 0 ? "passed" : "failed";
  if (!runsTests) return undefined;
  const plain = unstyled(output);
  return FAILED.test(plain) ? "failed" : PASSED.test(plain) ? "passed" : undefined;
}
