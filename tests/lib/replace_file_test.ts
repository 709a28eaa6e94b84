import { assertEquals, assertThrows } from "@std/assert";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { OWNER_ONLY, replaceFile } from "../../src/lib/replace_file.ts";
import { scratch } from "../support/scratch.ts";

const onPosix = { ignore: Deno.build.os === "windows" };
const modeOf = (path: string) => Deno.statSync(path).mode & 0o777;

Deno.test("replaceFile() keeps a file's mode and the link to it", onPosix, async () => {
  await using project = await scratch({ real: "old" }, { git: false });
  const [real, link] = ["real", "link"].map((name) => join(project.root, name));
  Deno.chmodSync(real, 0o754);
  Deno.symlinkSync(real, link);
  using reader = Deno.openSync(real);
  replaceFile(link, Uint8Array.of(0, 255));
  assertEquals([...Deno.readFileSync(real)], [0, 255]);
  assertEquals([modeOf(real), Deno.lstatSync(link).isSymlink], [0o754, true]);
  assertEquals(reader.statSync().size, "old".length);
  assertEquals(readdirSync(project.root).sort(), ["link", "real"]);
});

Deno.test("replaceFile() keeps hard links, unless it is given a mode", onPosix, async () => {
  await using project = await scratch({ one: "old" }, { git: false });
  const one = join(project.root, "one");
  Deno.linkSync(one, join(project.root, "two"));
  replaceFile(one, "shared");
  assertEquals(await project.read("two"), "shared");
  replaceFile(one, "private", { mode: OWNER_ONLY });
  assertEquals([await project.read("two"), modeOf(one)], ["shared", OWNER_ONLY]);
});

Deno.test("replaceFile() that fails names the file and leaves it whole", async () => {
  await using project = await scratch({ file: "old", "draft/x": "" }, { git: false });
  const [file, draft] = ["file", "draft"].map((name) => join(project.root, name));
  assertThrows(() => replaceFile(file, "new", { draft }), Error, `Cannot write "${file}"`);
  assertEquals(await project.read("file"), "old");
});
