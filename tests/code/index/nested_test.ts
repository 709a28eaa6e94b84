import { assert, assertEquals } from "@std/assert";
import { join } from "node:path";
import { statIfPresent } from "../../../src/lib/files.ts";
import { scratch } from "../../support/scratch.ts";

const TEST = `import { vat } from "./libs/rates/vat";\ntest("vat", () => vat());\n`;
const vat = (rate: number) => `export const vat = () => ${rate};\n`;

async function makeClone(project, folder: string, files: Record<string, string>) {
  await project.write(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text])),
  );
  await project.git("init", "-q", folder);
  await project.git("-C", folder, "add", "-A");
  await project.git("-C", folder, "commit", "-qm", "start");
}

Deno.test("impact follows an edit inside a submodule, and a commit made there", async () => {
  await using project = await scratch({ "price.test.ts": TEST });
  await makeClone(project, "libs/rates", { "vat.ts": vat(20), "other.ts": "export {};" });
  await project.git("add", "-A");
  await project.git("commit", "-qm", "add the submodule");
  assertEquals((await project.json(["impact"])).targets, []);
  await project.write({ "libs/rates/vat.ts": vat(25) });
  for (const isCommitted of [false, true]) {
    if (isCommitted) await project.git("-C", "libs/rates", "commit", "-qam", "raise");
    const { targets, tests } = await project.json(["impact"]);
    assertEquals(targets.map((it) => it.split(":")[0]), ["libs/rates/vat.ts"]);
    assertEquals(tests, ["price.test.ts"]);
  }
});

Deno.test("an ignored clone is followed without running what it configures", async () => {
  await using project = await scratch({ ".gitignore": "libs/\nvendor/\n", "price.test.ts": TEST });
  await makeClone(project, "libs/rates", { "vat.ts": vat(20), ".gitattributes": "* filter=x" });
  await makeClone(project, "vendor/acme/log", { "log.ts": "export function log() {}" });
  const marker = join(project.dir, "ran").replaceAll("\\", "/");
  for (const key of ["core.fsmonitor", "filter.x.clean", "diff.external"]) {
    await project.git("-C", "libs/rates", "config", key, `touch '${marker}'`);
  }
  await project.write({ "libs/rates/vat.ts": vat(25) });
  assertEquals((await project.json(["impact"])).tests, ["price.test.ts"]);
  assertEquals((await project.json(["index"])).skipped, [
    { path: "vendor/acme/log/", reason: "ignored" },
  ]);
  assert(!statIfPresent(marker));
});

Deno.test("a submodule that is not checked out is named", async () => {
  await using project = await scratch({ "price.test.ts": TEST });
  await Deno.mkdir(join(project.root, "rates"));
  await project.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},rates`);
  assertEquals((await project.json(["index"])).skipped, [{ path: "rates/", reason: "absent" }]);
});

Deno.test("a file that a submodule tracks although it ignores it is indexed", async () => {
  await using project = await scratch({ "price.test.ts": TEST });
  await makeClone(project, "rates", { "vat.ts": vat(20) });
  await project.write({ "rates/.gitignore": "*.ts\n", "rates/built.ts": vat(20) });
  await project.git("submodule", "add", "-q", "./rates", "rates");
  assertEquals((await project.json(["context", "vat()"])).spans.map(({ path }) => path), [
    "rates/vat.ts",
  ]);
});
