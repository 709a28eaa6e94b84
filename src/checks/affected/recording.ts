import { join } from "node:path";
import { indexRequest } from "../../code/mod.ts";
import type { Project } from "../../core/project/project.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import type { TestReport } from "../engine/proof/test_report.ts";
import type { Selection } from "./engine/selection.ts";

/** Traces of a larger suite would take longer to keep than they save. */
const MAX_TRACE_BYTES = 200_000_000;

/** Readies a run in the project to tell later selections what its tests ran and where they failed. */
export async function startRecording(
  project: Project,
  { command }: CheckDefinition,
  scratch: string,
  selection?: Selection,
) {
  const { isRecordDue, keepRun } = project.engine.affected;
  const folder = join(scratch, "traces");
  Deno.mkdirSync(folder);
  // Recording slows tests, so a whole run rarely does. A selected one renews what the change outdated.
  const records = selection !== undefined || await isRecordDue(command);
  const startedAt = Date.now();

  async function keep(report: TestReport, { hasFailed = false, timedOut = false }): Promise<void> {
    const paths = [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name));
    const isKept = paths.length > 0 &&
      paths.reduce((sum, path) => sum + Deno.statSync(path).size, 0) <= MAX_TRACE_BYTES;
    const isCutShort = timedOut || report.endedEarly !== undefined;
    const placeOf = ({ suite, file }: { suite: string; file?: string }) =>
      // Mocha's suite may be an index of many files, and pytest's file that of a base class.
      file && !suite.endsWith(".py") ? file : suite.replace(/#.*/, "");
    const failed = [
      ...report.tests.filter(({ status }) => status === "failed"),
      ...report.unloaded,
    ];
    const isWhole = selection?.kind !== "some";
    const ranAll = isWhole && (!hasFailed || (!isCutShort && report.tests.length > 0));
    const ranAt = isCutShort ? [] : [...new Set(report.tests.map(placeOf))];
    await keepRun(isKept ? await indexRequest(project) : undefined, {
      command,
      startedAt,
      traces: isKept ? paths.map((path) => Deno.readFileSync(path)) : [],
      isCutShort,
      hasFailed,
      failedAt: [...new Set(failed.map(placeOf))],
      ranAt: ranAll ? undefined : ranAt,
    });
  }

  return { traces: records ? folder : undefined, keep };
}
