import { join } from "node:path";
import { assert, assertEquals, assertMatch } from "@std/assert";
import { needs } from "../support/needs.ts";
import { BIN, exec, scratch } from "../support/scratch.ts";
import { filesHolding, store, VALUE } from "./support.ts";

const SETTINGS = Array.from({ length: 140 }, (_, at) => `SETTING_${at}=value_number_${at}\n`).join(
  "",
);
const BEFORE = { ".gitignore": "dist\n", ".env.example": "# Keys\n", ".env": SETTINGS };
const texts = (project) => Promise.all(Object.keys(BEFORE).map(project.read));

needs("strace")(
  "a kill at any write of secrets sync leaves each file old or new, and git no value",
  async () => {
    await using project = await scratch();
    await store(project, { MY_TOKEN: VALUE });
    await project.write(BEFORE);
    await project.cli(["secrets", "sync"]);
    const [before, after] = [Object.values(BEFORE), await texts(project)];
    const draft = ".graphyloop-draft";
    const watched = [...Object.keys(BEFORE), draft, `${draft}/.env`, `${draft}/.gitignore`]
      .flatMap((path) => ["-P", join(project.root, path)]);
    const states = new Set();
    for (const calls of ["write", "fsync", "?rename,renameat,renameat2", "?unlink,unlinkat"]) {
      for (let nth = 1, wasKilled = true; wasKilled; nth++) {
        await project.write(BEFORE);
        const inject = `inject=${calls}:signal=KILL:when=${nth}`;
        const args = ["-f", "-o", "/dev/null", ...watched, "-e", inject, BIN, "secrets", "sync"];
        wasKilled =
          (await exec("strace", args, { cwd: project.root, env: project.env })).code !== 0;
        const now = await texts(project);
        now.forEach((text, at) =>
          assert([before[at], after[at]].includes(text), `${inject}: ${text}`)
        );
        states.add(now.map((text, at) => text === after[at]).join());
        const taken = (await project.git("ls-files", "--others", "--exclude-standard")).split("\n");
        const holders = filesHolding(project.root, VALUE);
        assertEquals(holders.filter((path) => taken.includes(path)), []);
        if (!wasKilled) assertEquals([now, holders], [after, [".env"]]);
      }
    }
    assertEquals(states.size, 4, "a kill fell before, between and after the three files");
  },
);

needs("the right to mount")(
  "a full disk at any write of secrets sync leaves each file old or new",
  async () => {
    await using project = await scratch({}, { git: false });
    const mount = (...args) => exec(args.shift(), [...args, project.root], { env: project.env });
    assertEquals((await mount("mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs")).stderr, "");
    await using _mounted = { [Symbol.asyncDispose]: () => mount("umount") };
    await project.git("init", "-q");
    await store(project, { MY_TOKEN: VALUE.repeat(300) });
    await project.write(BEFORE);
    await project.cli(["secrets", "sync"]);
    const [before, after] = [Object.values(BEFORE), await texts(project)];
    const filler = join(project.root, "filler");
    for (const isLinked of [false, true]) {
      if (isLinked) Deno.linkSync(join(project.root, ".env"), join(project.root, ".git", "twin"));
      let refusals = 0;
      for (let pages = 0, isDone = false; !isDone; pages++) {
        await project.write(BEFORE);
        await Deno.writeFile(filler, new Uint8Array(2 << 20).fill(1)).catch(() => {});
        Deno.truncateSync(filler, Deno.statSync(filler).size - pages * 4096);
        const { code, stderr } = await project.cli(["secrets", "sync"]);
        Deno.removeSync(filler);
        const now = await texts(project);
        now.forEach((text, at) =>
          assert([before[at], after[at]].includes(text), `${pages}: ${text}`)
        );
        isDone = code === 0;
        if (isDone) assertEquals(now, after);
        else {
          refusals++;
          assertMatch(stderr, /Cannot write ".*": No space left/);
          assertEquals(filesHolding(project.root, VALUE), []);
        }
      }
      assert(refusals >= 3);
    }
  },
);
