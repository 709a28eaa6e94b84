import { cpSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { RUNNERS_FOLDER } from "../../../scripts/install_script_runners.ts";
import { observe } from "../../../src/checks/runners/observe.ts";
import { runProcessTree, shellCommand } from "../../../src/lib/process.ts";
import { scratch } from "../../support/scratch.ts";

export const PYTHON_BIN = join(RUNNERS_FOLDER, "python", "bin");
const PACKAGES = join(RUNNERS_FOLDER, "node_modules");

/** Makes `node_modules` a folder of links to the entries of another. */
function linkPackages(from: string, root: string) {
  Deno.mkdirSync(join(root, "node_modules"), { recursive: true });
  if (!existsSync(from)) return;
  for (const { name } of Deno.readDirSync(from)) {
    Deno.symlinkSync(join(from, name), join(root, "node_modules", name));
  }
}

/** A project, in a folder with a space in its name, that has the installed runners at hand. */
export async function project(files: Record<string, string>) {
  const home = await scratch({ "package.json": "{}", ...files }, {
    git: false,
    name: "my project",
  });
  linkPackages(PACKAGES, home.root);
  let runs = 0;

  async function run(command: string, { root = home.root, env = {}, bare = false, ...asked } = {}) {
    const job = {
      root,
      commands: [command],
      scratch: join(home.dir, `scratch ${++runs}`),
      env: {
        ...home.env,
        PATH: [join(root, "node_modules", ".bin"), PYTHON_BIN, home.env.PATH].join(delimiter),
        ...env,
      },
      junit: [],
      carryOn: false,
      ...asked,
    };
    Deno.mkdirSync(job.scratch);
    const observer = bare ? undefined : observe(job);
    let output = "";
    const { exitCode } = await runProcessTree(shellCommand(command), {
      cwd: root,
      env: job.env,
      timeoutMs: 300_000,
      onOutput: (text) => output += text,
    });
    const report = await observer?.report();
    const statuses = report?.tests.map(({ title, status }) => `${title} ${status}`);
    return { ...report, statuses, exitCode, output };
  }

  /** Lays out a copy that borrows the project's packages, and gives a `run` for it. */
  async function copy(changes: Record<string, string> = {}) {
    const root = join(home.dir, "the copy");
    cpSync(home.root, root, {
      recursive: true,
      filter: (path) => !/(node_modules|\.venv|\.egg-info)$/.test(path),
    });
    linkPackages(join(home.root, "node_modules"), root);
    if (existsSync(join(home.root, ".venv"))) {
      Deno.symlinkSync(join(home.root, ".venv"), join(root, ".venv"));
    }
    await home.write(
      Object.fromEntries(Object.entries(changes).map(([path, text]) => [join(root, path), text])),
    );
    return {
      root,
      run: (command: string, options = {}) =>
        run(command, { root, original: home.root, ...options }),
    };
  }

  return { ...home, run, copy };
}

/** Each file and link below a folder, with its size and the time of its last change. */
export function listing(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    const { size, mtime } = Deno.lstatSync(path);
    return isDirectory ? [path, ...listing(path)] : [`${path} ${size} ${mtime.getTime()}`];
  }).sort();
}
