import { assertEquals } from "@std/assert";
import { impact } from "../../../src/code/engine/impact/calls.ts";
import { indexed } from "../index/support.ts";

/** Asks about each target in one project. */
export async function answers(files: Record<string, string>, targets: string[], request = {}) {
  await using project = await indexed(files);
  const found = [];
  for (const target of targets) {
    const question = { targets: [target], changed: [], limit: 1000 };
    found.push(await impact(project.context, { exclude: [], ...request }, question));
  }
  return found;
}

/** Asserts which files each target affects. */
export async function assertUsers(
  files: Record<string, string>,
  expected: Record<string, string[]>,
) {
  const found = await answers(files, Object.keys(expected));
  const users = found.map(({ files }) => files.map(({ path }) => path).sort());
  assertEquals(
    Object.fromEntries(Object.keys(expected).map((it, at) => [it, users[at]])),
    expected,
  );
}
