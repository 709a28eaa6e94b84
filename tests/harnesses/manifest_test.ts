import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { installedHarnesses } from "../../src/harnesses/install/installed.ts";
import { formatManifest, parseManifest } from "../../src/harnesses/install/manifest.ts";
import { homeWith } from "./support.ts";

const fixture = (name) =>
  Deno.readTextFileSync(new URL(`../fixtures/formats/${name}`, import.meta.url)).replaceAll(
    "\r\n",
    "\n",
  );
const SAMPLE = fixture("manifest_1.json");
/** The home that the sample describes, before and after that install. */
const { before, installed } = JSON.parse(fixture("manifest_1_home.json"));

Deno.test("a format 1 manifest opens whole", () => {
  assertEquals(formatManifest(parseManifest(SAMPLE, "manifest.json")), SAMPLE);
});

Deno.test("an install recorded in format 1 is reported, and can be removed exactly", async () => {
  await using home = await homeWith({ ...installed, ".graphyloop/manifest.json": SAMPLE });
  const ids = ["codex", "opencode", "cursor"];
  assertEquals(installedHarnesses(home.home), { ids, version: "1.0.0" });
  for (const id of ids) assertEquals(home.unwire(id).kept, []);
  const left = Object.entries(home.snapshot())
    .filter(([path, entry]) => entry !== "folder" && !path.startsWith(".graphyloop"));
  assertEquals(Object.fromEntries(left.map(([path]) => [path, home.text(path)])), before);
});

Deno.test("a newer or damaged manifest is refused", () => {
  assertThrows(() => parseManifest('{"format": 2}', "m"), Error, "a newer GraphyLoop wrote it");
  assertThrows(() => parseManifest(SAMPLE.replace('"hash"', '"x"'), "m"), Error, "Move it aside");
});

Deno.test("an older program replaces a newer install only by force", async () => {
  const empty = parseManifest(undefined, "");
  await using home = await homeWith({
    ".graphyloop/manifest.json": formatManifest({ ...empty, version: "10.0.0" }),
  });
  const args = ["install", "--harness", "amazonq"];
  assertStringIncludes((await home.json(args)).error, "Cannot replace GraphyLoop 10.0.0");
  assertEquals((await home.json([...args, "--force"])).ok, true);
});
