import { cancel, isCancel, log, multiselect, select } from "@clack/prompts";
import { detect } from "./choose.ts";
import type { Machine } from "../profile/paths.ts";
import type { Harness } from "../profile/harness.ts";
import { HARNESSES } from "../list.ts";
import { changesOverview, diffs, type Report } from "./report.ts";

/** The width of the bar that the prompts draw on the left. */
const GUTTER = 3;

/** Asks which harnesses to wire, with `suggested` ticked. Nothing means the user gave up. */
export async function pickHarnesses(machine: Machine, suggested: Harness[]): Promise<Harness[]> {
  const detected = detect(machine);
  const picked = await multiselect<Harness>({
    message: "Which harnesses should get GraphyLoop?",
    options: [...new Set([...suggested, ...HARNESSES])].map((harness) => ({
      value: harness,
      label: harness.name + (detected.includes(harness) ? " (found)" : ""),
    })),
    initialValues: suggested,
    maxItems: 12,
  });
  if (!isCancel(picked)) return picked as Harness[];
  cancel("Cancelled");
  return [];
}

/** Shows a dry run and asks whether to go ahead. */
export async function confirmChanges(preview: Report): Promise<boolean> {
  const { harnesses, executable } = preview;
  const idle = harnesses.every(({ changes }) => changes.length === 0);
  if (idle && executable?.action !== "copied") return true;
  log.message(changesOverview(preview, GUTTER).join("\n"));
  while (true) {
    const answer = await select({
      message: "Install? Your files are backed up first",
      options: [
        { value: "yes", label: "Yes" },
        { value: "diff", label: "Show the changes to my files" },
        { value: "no", label: "No" },
      ],
    });
    if (answer === "diff") log.message(diffs(preview, true).join("\n") || "None of them changes");
    else {
      console.log();
      return answer === "yes";
    }
  }
}
