import { assertEquals } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { uncommittedPaths } from "../../src/core/project/listing.ts";
import { locationAt } from "../../src/core/project/location.ts";
import { scratch } from "../support/scratch.ts";

const POINTER = `const bytes = require("fs").readFileSync(0);
const hash = require("crypto").createHash("sha256").update(bytes).digest("hex");
console.log("version https://git-lfs.github.com/spec/v1\\noid sha256:" + hash + "\\nsize " + bytes.length);`;

Deno.test("a filtered file counts as changed only if it is, and no filter is run to tell", async () => {
  await using project = await scratch({
    ".gitattributes": "*.bin filter=lfs\n*.up filter=upper\n",
    "../pointer.cjs": POINTER,
  });
  await project.git("config", "filter.lfs.clean", "touch ../ran; node ../pointer.cjs");
  await project.git("config", "filter.upper.clean", "touch ../ran; tr a-z A-Z");
  await project.write({
    "same.bin": "one",
    "edited.bin": "one",
    "same.up": "one",
    "edited.up": "one",
  });
  await project.commit();
  await Deno.remove(join(project.dir, "ran"));
  // An index that is no newer than its files has git read them all, as after a clone.
  await Deno.utime(join(project.root, ".git/index"), 1000, 1000);
  await project.write({ "same.bin": "one", "edited.bin": "two", "edited.up": "two" });
  assertEquals(await uncommittedPaths(locationAt(project.root)), ["edited.bin", "edited.up"]);
  assertEquals(existsSync(join(project.dir, "ran")), false);
});
