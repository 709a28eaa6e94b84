import { assertEquals } from "@std/assert";
import { workspaceMembers } from "../../src/lib/manifests.ts";

Deno.test("workspaceMembers() reads the members, and none of a manifest's other lists", () => {
  const manifests = {
    "package.json": '{"workspaces": {"packages": ["a/*"], "nohoist": ["b"]}, "half',
    "deno.json": '{ /* ours */ "workspace": ["a/*"] }',
    "lerna.json": '{"packages": ["a/*"]}',
    "pnpm-workspace.yaml": 'packages:\n  - "a/*" # ours\nonlyBuiltDependencies:\n  - b\n',
    "Cargo.toml": '[workspace]\nmembers = [\n  "a/*",\n]\nexclude = ["b"]\n',
  };
  for (const [name, text] of Object.entries(manifests)) {
    assertEquals(workspaceMembers(name, text), ["a/*"], name);
  }
});
