import { assert, assertEquals } from "@std/assert";
import { packageManagerPath, replaceExecutable } from "../../src/harnesses/install/executable.ts";
import { hookItems, quoteProgram } from "../../src/harnesses/install/plan/hook_items.ts";
import { harnessNamed } from "../../src/harnesses/install/choose.ts";
import { exec } from "../support/scratch.ts";
import { homeWith } from "./support.ts";

Deno.test("packageManagerPath() gives the path that survives an upgrade", () => {
  assertEquals(
    packageManagerPath("/opt/homebrew/Cellar/graphyloop/1.0.0_1/bin/graphyloop"),
    "/opt/homebrew/opt/graphyloop/bin/graphyloop",
  );
  const scoop = (version) => `C:\\Users\\Ann\\scoop\\apps\\graphyloop\\${version}\\graphyloop.exe`;
  assertEquals(packageManagerPath(scoop("1.0.0")), scoop("current"));
  assertEquals(packageManagerPath(scoop("current")), scoop("current"));
  assertEquals(packageManagerPath("/home/ann/apps/graphyloop/dist/graphyloop"), undefined);
});

Deno.test("replaceExecutable() can move a file that is in use aside, and clears old ones", async () => {
  await using home = await homeWith({ "new": "2", "bin/g.exe": "1", "bin/g.exe.old-1": "0" });
  using running = Deno.openSync(home.at("bin/g.exe"));
  replaceExecutable(home.at("new"), home.at("bin/g.exe"), true);
  assertEquals(home.text("bin/g.exe"), "2");
  const byte = new Uint8Array(1);
  running.readSync(byte);
  assertEquals(new TextDecoder().decode(byte), "1");
  assert(!("bin/g.exe.old-1" in home.snapshot()));
});

Deno.test("Windows hooks suit the shell that runs them", () => {
  const bin = "C:\\Users\\Ann O'Lee (Ops)\\.graphyloop\\bin\\graphyloop.exe";
  const first = (id) =>
    hookItems(id, harnessNamed(id).user.hooks, bin, "windows")[0].value.hooks[0];
  assertEquals([first("claude").command, first("claude").args], [bin, ["hook", "claude", "start"]]);
  assertEquals(
    first("gemini").command,
    "& 'C:\\Users\\Ann O''Lee (Ops)\\.graphyloop\\bin\\graphyloop.exe' hook gemini start",
  );
  assertEquals(quoteProgram("C:\\Users\\ann\\g.exe", "windows"), "C:/Users/ann/g.exe");
});

Deno.test(
  "a quoted path is one word to sh",
  { ignore: Deno.build.os === "windows" },
  async () => {
    const path = '/Ann\'s $HOME `x` "(Ops)" \\ é;*/graphyloop';
    const { stdout } = await exec(
      "/bin/sh",
      ["-c", `printf %s ${quoteProgram(path, "linux")}`],
      {},
    );
    assertEquals(stdout, path);
  },
);
