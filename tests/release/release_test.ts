import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ASSET_ROOT, VERSION } from "../../embedded.ts";
import { TARGETS } from "../../scripts/release.ts";
import { sha256 } from "../../src/lib/hash.ts";
import { exec } from "../support/scratch.ts";
import { loopbackRelease, POSIX_ONLY, publishedRelease } from "./loopback_release.ts";
import { needs } from "../support/needs.ts";

async function sha256At(url: string): Promise<string> {
  const response = await fetch(url);
  assertEquals(response.status, 200, url);
  return sha256(await response.bytes());
}

/** Enough of Homebrew's language to print what a formula selects on the platform in ARGV. */
const FORMULA_READER = `
class Formula
  %w[macos linux arm intel].each do |name|
    define_singleton_method("on_#{name}") { |&block| block.call if ARGV.include?(name) }
  end
  %w[desc homepage version license url sha256].each do |name|
    define_singleton_method(name) { |value| puts "#{name}: #{value}" }
  end
  def self.test; end
end
load ARGV[0]`;

needs("zip")("SHA256SUMS lists every other file of a release", POSIX_ONLY, async () => {
  await using release = await publishedRelease();
  const expected = [];
  for (const name of readdirSync(release.folder).filter((name) => name !== "SHA256SUMS")) {
    expected.push(`${await sha256At(`${release.url}/${name}`)}  ${name}`);
  }
  const listed = (await release.read(join(release.folder, "SHA256SUMS"))).trim().split("\n");
  assertEquals(listed.length, TARGETS.length + 3);
  assertEquals(listed.sort(), expected.sort());
});

needs("Ruby and zip")(
  "the formula picks each platform's archive and checksum",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    for (
      const [system, processor, target] of [
        ["macos", "arm", "aarch64-apple-darwin"],
        ["macos", "intel", "x86_64-apple-darwin"],
        ["linux", "arm", "aarch64-unknown-linux-gnu"],
        ["linux", "intel", "x86_64-unknown-linux-gnu"],
      ]
    ) {
      const args = ["-e", FORMULA_READER, join(release.folder, "graphyloop.rb"), system, processor];
      const { stdout, stderr } = await exec("ruby", args, { env: release.env });
      const { version, url, sha256 } = parse(stdout) ?? {};
      assertEquals([version, url], [VERSION, `${release.url}/graphyloop-${target}.tar.gz`], stderr);
      assertEquals(sha256, await sha256At(url));
    }
  },
);

needs("zip and unzip")(
  "the Scoop manifest names an archive that holds its program",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    const manifest = JSON.parse(await release.read(join(release.folder, "graphyloop.json")));
    const { url, hash } = manifest.architecture["64bit"];
    assertEquals([manifest.version, hash], [VERSION, await sha256At(url)]);
    const archive = url.replace(release.url, release.folder);
    const { stdout } = await exec("unzip", ["-Z1", archive], { env: release.env });
    assertEquals(stdout, `${manifest.bin}\nLICENSE\n`);
  },
);

Deno.test("a wrong tag, an odd address or a missing build writes nothing", POSIX_ONLY, async () => {
  await using release = await loopbackRelease();
  async function assertRefused(flags: string[], message: string) {
    const { code, stderr } = await release.render(...flags);
    assertEquals(code, 1);
    assertStringIncludes(stderr, message);
    assert(!existsSync(release.folder));
  }
  await assertRefused(["--tag", "v0.0.1"], `Cannot release "v0.0.1": embedded.ts says ${VERSION}`);
  await assertRefused(["--url", `${release.origin}/"$x`], "give an http(s) address");
  await Deno.remove(release.buildOf("aarch64-apple-darwin"));
  await assertRefused([], "has no build for aarch64-apple-darwin");
});

Deno.test("the workflow builds exactly the platforms that a release needs", async () => {
  const workflow = parse(await Deno.readTextFile(join(ASSET_ROOT, ".github/workflows/ci.yml")));
  assertEquals(workflow.jobs.build.strategy.matrix.include.map(({ target }) => target), TARGETS);
});
