import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { exec } from "../support/scratch.ts";
import { POSIX_ONLY, publishedRelease } from "./loopback_release.ts";
import { needs } from "../support/needs.ts";

const LINUX = "graphyloop-x86_64-unknown-linux-gnu.tar.gz";

/** Pipes the published script into `sh`, on a machine whose `uname` says `machine`. */
async function install(release, { machine = "Linux x86_64", args = [], cut = 0 } = {}) {
  const [system, processor] = machine.split(" ");
  const uname = join(release.dir, "bin", "uname");
  await release.write({
    [uname]: `#!/bin/sh\n[ "$1" = -s ] && echo ${system} || echo ${processor}`,
  });
  await Deno.chmod(uname, 0o755);
  const script = await (await fetch(`${release.url}/install.sh`)).text();
  const env = { ...release.env, PATH: `${release.dir}/bin:${release.env.PATH}` };
  const stdin = script.slice(0, script.length - cut);
  const result = await exec("sh", ["-s", "--", ...args], { cwd: release.root, env, stdin });
  assertEquals(readdirSync(release.env.TMPDIR), [], "the script leaves no download behind");
  return result;
}

function assertRefused({ code, stdout, stderr }, message: string) {
  assertStringIncludes(stderr, message);
  assertEquals([code, stdout], [1, ""]);
}

needs("curl and zip")(
  "install.sh runs this machine's build with the user's flags",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    for (
      const [machine, target] of Object.entries({
        "Linux x86_64": "x86_64-unknown-linux-gnu",
        "Linux aarch64": "aarch64-unknown-linux-gnu",
        "Darwin x86_64": "x86_64-apple-darwin",
        "Darwin arm64": "aarch64-apple-darwin",
        "MINGW64_NT-10.0 x86_64": "x86_64-pc-windows-msvc",
      })
    ) {
      assertEquals(await install(release, { machine, args: ["--home", "Ann Lee"] }), {
        code: 0,
        stdout: `[${target}][install][--home][Ann Lee]`,
        stderr: "",
      });
    }
    assertRefused(await install(release, { machine: "SunOS sparc" }), 'install on "SunOS sparc"');
  },
);

needs("curl and zip")("install.sh runs nothing that it cannot verify", POSIX_ONLY, async () => {
  await using release = await publishedRelease();
  const file = (name: string) => join(release.folder, name);
  await Deno.copyFile(file("graphyloop-x86_64-apple-darwin.tar.gz"), file(LINUX));
  assertRefused(await install(release), `Cannot verify "${LINUX}": its SHA-256 is`);
  await Deno.writeTextFile(file("SHA256SUMS"), "<html>Sign in</html>");
  assertRefused(await install(release), "SHA256SUMS does not list it");
  await Deno.remove(file("SHA256SUMS"));
  assertRefused(await install(release), `Cannot download "${release.url}/SHA256SUMS"`);
});

needs("curl and zip")(
  "install.sh does nothing when its own download is cut short",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    for (const cut of [2, 8, 13, 300]) {
      const { stdout } = await install(release, { args: ["--dry-run"], cut });
      assertEquals(stdout, "");
    }
  },
);

needs("curl and zip")(
  "install.sh --download-to only places the executable",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    const { code, stdout } = await install(release, { args: ["--download-to", "my tools"] });
    assertEquals([code, stdout], [0, ""]);
    const placed = await exec(join(release.root, "my tools", "graphyloop"), [], {});
    assertEquals(placed.stdout, "[x86_64-unknown-linux-gnu]");
    assertRefused(await install(release, { args: ["--download-to"] }), "Usage");
  },
);

needs("curl and zip")(
  "the checkout's install.sh needs to be told the release",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease();
    const run = (env = {}) =>
      exec("sh", [join(ASSET_ROOT, "install.sh")], { env: { ...release.env, ...env } });
    assertRefused(await run(), "set GRAPHYLOOP_RELEASE_URL");
    assert((await run({ GRAPHYLOOP_RELEASE_URL: `${release.url}/` })).stdout.endsWith("[install]"));
  },
);

needs("curl and zip")(
  "install.sh wires a harness that works once the download is gone",
  POSIX_ONLY,
  async () => {
    await using release = await publishedRelease({ real: true });
    const options = { cwd: release.root, env: release.env };
    const pipeline = `curl -fsS ${release.url}/install.sh | sh -s -- --harness claude`;
    const installed = await exec("sh", ["-c", pipeline], options);
    assertEquals(installed.code, 0, installed.stdout + installed.stderr);
    assertEquals(readdirSync(release.env.TMPDIR), []);
    const doctor = await exec(join(release.home, ".local/bin/graphyloop"), ["doctor"], options);
    assertEquals(doctor.code, 0, doctor.stdout + doctor.stderr);
    assertStringIncludes(doctor.stdout, "Claude Code");
  },
);
