import { assert, assertEquals } from "@std/assert";
import { dirname, join } from "node:path";
import { exec, type Scratch, scratch } from "../../support/scratch.ts";

const VALUE = "Zq8vK2mXw91LpT4nRb7Yc3Hd";
const TOKEN = `ghp_${"a1B2c3D4e5".repeat(4)}`;

const filesNamed = (secret: string) => ({
  [`dumps/dump-${secret}.ts`]: "export function dumpData() {}\n",
  "user.ts": `import { dumpData } from "./dumps/dump-${secret}.ts";\nexport const kept = 1;\n`,
});

/** Draws the map, and lists the files of the state folder that hold a text. */
async function holders(project: Scratch, text: string, env = {}) {
  const folder = dirname((await project.json(["map"], { env })).path);
  return [...Deno.readDirSync(folder)].filter(({ isFile }) => isFile).map(({ name }) => name)
    .filter((name) => Deno.readTextFileSync(join(folder, name)).includes(text));
}

for (const git of [true, false]) {
  const where = git ? "in git" : "outside git";

  Deno.test(`${where}, a secret in a file's name reaches neither the index nor the map`, async () => {
    const files = { ...filesNamed(VALUE), [`${TOKEN}/a.ts`]: "export {};" };
    await using project = await scratch(files, { git });
    const env = { API_TOKEN: VALUE };
    const { skipped, files: count } = await project.json(["index"], { env });
    assertEquals([count, skipped.map(({ path, reason }) => `${reason} ${path}`).sort()], [1, [
      "secret [redacted]/a.ts",
      "secret dumps/dump-[redacted:API_TOKEN].ts",
    ]]);
    assertEquals(await holders(project, VALUE, env), []);
    assertEquals(await holders(project, TOKEN, env), []);
  });

  Deno.test({
    name: `${where}, a file or folder whose name is not UTF-8 is listed as skipped`,
    ignore: Deno.build.os !== "linux",
    async fn() {
      await using project = await scratch({ "a\ufffd.ts": "export {};" }, { git });
      const script = String
        .raw`e=$(printf '\351'); mkdir "d$e"; echo x >"d$e/in.ts"; echo x >"lat$e.ts"`;
      await exec("sh", ["-c", script], { cwd: project.root, env: project.env });
      const { files, skipped } = await project.json(["index"]);
      assertEquals([files, skipped.map(({ path, reason }) => `${reason} ${path}`).sort()], [1, [
        git ? "misnamed d\ufffd/in.ts" : "misnamed d\ufffd",
        "misnamed lat\ufffd.ts",
      ]]);
    },
  });
}

for (const place of ["the vault", "an env file"]) {
  for (const fate of ["kept", "deleted"]) {
    Deno.test(`the name of a ${fate} file is erased when its secret later enters ${place}`, async () => {
      await using project = await scratch(filesNamed(VALUE));
      assert((await holders(project, VALUE)).length >= 2);
      if (fate === "deleted") {
        await Deno.remove(join(project.root, "dumps"), { recursive: true });
        await project.json(["index"]);
      }
      if (place === "an env file") await project.write({ ".env": `API_TOKEN=${VALUE}\n` });
      else await project.cli(["secrets", "set", "API_TOKEN"], { stdin: VALUE });
      assertEquals(await holders(project, VALUE), []);
      assertEquals((await project.json(["context", "kept"])).files, ["user.ts"]);
    });
  }
}
