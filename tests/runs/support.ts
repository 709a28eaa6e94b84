import { recordEvidence } from "../../src/checks/engine/evidence.ts";
import { snapshotTree } from "../../src/checks/engine/snapshot.ts";
import { distribute } from "../../src/runs/engine/tasks/distribute.ts";
import { recordTask } from "../../src/runs/engine/tasks/record.ts";
import { engineContext } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";

export const TEST = { command: "true", timeoutSeconds: 5, scripts: {} };

/** A config whose `test` check passes while `a.txt` says ok. */
export const CHECKED = {
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "grep -q ok a.txt" } }),
  "a.txt": "wrong\n",
};

export function spec(id: string, fields = {}) {
  return {
    id,
    description: id,
    agent: "chadi-backend",
    dependsOn: [],
    owns: [],
    checks: [],
    ...fields,
  };
}

/** The runs engine on a real folder and database, without a worker or git in between. */
export async function runsEngine(files: Record<string, string> = {}) {
  const project = await scratch(files, { git: false });
  const context = await engineContext(project.root, `${project.dir}/state`);
  const tree = () => snapshotTree(context);
  return {
    ...project,
    context,
    tree,
    async start(tasks, request = {}) {
      const setup = { checks: { test: TEST }, alwaysApprove: false, maxRetries: 2, dirty: [] };
      return distribute(context, { tasks, ...request, setup: { ...setup, tree: await tree() } });
    },
    record: (run: string, taskId: string, status, fields = {}) =>
      recordTask(context, { run, taskId, status, holder: { session: "s" }, ...fields }),
    async pass(run: string) {
      const now = await tree();
      const result = {
        exitCode: 0,
        timedOut: false,
        durationMs: 1,
        output: "",
        endedAt: Date.now(),
      };
      recordEvidence(context, {
        ...result,
        run,
        name: "test",
        definition: TEST,
        tree: now,
        treeAfter: now,
      });
    },
    async [Symbol.asyncDispose]() {
      context[Symbol.dispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}
