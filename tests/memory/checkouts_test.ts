import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { assertEquals, assertStringIncludes } from "@std/assert";
import { scratch } from "../support/scratch.ts";

const JOBS = "export function enqueue(job) {\n  queue.push(job);\n  return queue.length;\n}\n";
const BASE = { "lib.ts": "export const one = 1;\n", "package.json": "{}" };

const store = (project, cited: string, options = {}) =>
  project.json(
    ["memory", "store", `About ${cited}`, "--type", "decision", "--files", cited],
    options,
  );

/** Whether a strict check passes, the states that it finds, and what tidying would do. */
async function judged(project) {
  const { passed, memories, documents } = await project.json(["memory", "check", "--strict"]);
  const { steps } = await project.json(["memory", "tidy", "--dry-run"]);
  const states = [...memories.findings, ...documents.findings].map(({ state }) => state);
  return [passed, states, steps.map(({ action }) => action)];
}

Deno.test("code on another branch is neither failed nor retired, until that branch is gone", async () => {
  await using project = await scratch(BASE);
  await project.git("checkout", "-qb", "feature");
  await project.write({
    "jobs/a.ts": JOBS,
    "lib.ts": `${BASE["lib.ts"]}export function two() {}\n`,
    "package.json": '{"dependencies":{"pg":"8"}}',
  });
  await project.commit();
  for (const cited of ["jobs/a.ts", "jobs", "lib.ts#two"]) await store(project, cited);
  await project.json(["memory", "store", "package.json depends on pg"]);
  await project.git("mv", "jobs/a.ts", "jobs/b.ts");
  await project.commit();
  await project.git("checkout", "-q", "-");
  assertEquals(await judged(project), [true, Array(4).fill("elsewhere"), []]);
  await project.git("branch", "-D", "feature");
  const [passed, , steps] = await judged(project);
  assertEquals([passed, steps], [false, Array(3).fill("retired")]);
});

Deno.test("a branch that removes cited code fails the check, and retires nothing that another has", async () => {
  await using project = await scratch({ ...BASE, "jobs.ts": JOBS });
  await store(project, "jobs.ts#enqueue");
  await project.git("checkout", "-qb", "drop-jobs");
  await project.git("rm", "-q", "jobs.ts");
  await project.commit();
  assertEquals(await judged(project), [false, ["missing"], []]);
});

Deno.test("uncommitted code in another worktree or in a stash is elsewhere", async () => {
  await using project = await scratch(BASE);
  const cwd = join(project.dir, "other");
  await project.git("worktree", "add", "-q", "--detach", cwd);
  await project.write({ [join(cwd, "jobs.ts")]: JOBS, "wip.py": "def wip(): pass\n" });
  await store(project, "jobs.ts:2-3", { cwd });
  await store(project, "wip.py");
  await project.git("stash", "-qu");
  assertEquals(await judged(project), [true, ["elsewhere", "elsewhere"], []]);
});

Deno.test("code outside a sparse checkout is elsewhere, and code removed inside it is gone", async () => {
  await using project = await scratch({
    "in/a.ts": "a();\n",
    "out/jobs.ts": JOBS,
    "README.md": "See out/jobs.ts:2\n",
  });
  for (const cited of ["out", "out/jobs.ts#enqueue", "in/a.ts"]) await store(project, cited);
  await project.git("sparse-checkout", "set", "in");
  const away = Array(3).fill("elsewhere");
  assertEquals(await judged(project), [true, away, []]);
  await project.git("rm", "-q", "in/a.ts");
  assertEquals(await judged(project), [false, ["missing", ...away], ["retired"]]);
});

Deno.test("a shallow clone fails --strict for the Markdown citations that it cannot judge", async () => {
  await using project = await scratch({ "jobs.ts": JOBS, "README.md": "See jobs.ts:2\n" });
  await project.write({ "jobs.ts": JOBS.replace("push", "unshift") });
  await project.commit();
  const cwd = join(project.dir, "shallow");
  await project.git("clone", "-q", "--depth=1", pathToFileURL(project.root).href, cwd);
  const { code, stdout } = await project.cli(["memory", "check", "--strict"], { cwd });
  assertEquals([code, (await project.cli(["memory", "check"], { cwd })).code], [1, 0]);
  assertStringIncludes(stdout, "git fetch --unshallow");
});
