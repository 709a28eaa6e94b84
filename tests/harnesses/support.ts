import { dirname, join, relative } from "node:path";
import { harnessNamed, installationOf } from "../../src/harnesses/install/choose.ts";
import { Installer } from "../../src/harnesses/install/installer.ts";
import { scratch } from "../support/scratch.ts";

const skill = (name, text) => ({
  name,
  description: "A skill",
  files: { "SKILL.md": `---\nname: ${name}\ndescription: A skill\n---\n${text}\n` },
});

/** A squad small enough to install hundreds of times. Each version changes, adds and retires. */
export function smallSquad(version = 1) {
  const body = `Version ${version}: $ARGUMENTS\n`;
  return {
    rules: `# Rules ${version}\n`,
    agents: [
      { name: "lead", description: "Leads", access: "write", primary: true, body },
      { name: "reviewer", description: "Reviews: code", access: "read", body },
      { name: `only-in-${version}`, description: "Runs", access: "run", body },
    ],
    commands: [{ name: "go", description: "Goes", body }],
    skills: [skill("waves", body)],
  };
}

/** Every file, link and folder below `root`, apart from backups and the runtime's cache. */
export function snapshot(root: string, folder = root): Record<string, string> {
  const found = {};
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(folder)) {
    const path = join(folder, name);
    const key = relative(root, path).replaceAll("\\", "/");
    if (key === ".cache" || key === ".git" || key === ".graphyloop/backups") continue;
    if (isDirectory) Object.assign(found, snapshot(root, path));
    if (key === ".graphyloop") continue;
    if (isDirectory) found[key] = "folder";
    else if (isSymlink) found[key] = `link to ${Deno.readLinkSync(path)}`;
    else if (key.startsWith(".graphyloop/bin/")) found[key] = "program";
    else found[key] = `${Deno.statSync(path).mode} ${Deno.readFileSync(path).toBase64()}`;
  }
  return found;
}

/** A scratch home holding `files`, with the installer in this process and the executable too. */
export async function homeWith(files: Record<string, string> = {}, { git = false } = {}) {
  const project = await scratch({}, { git });
  const at = (path: string) => join(project.home, path);
  const machine = { os: Deno.build.os, home: project.home, variables: {} };
  const self = {
    ...project,
    at,
    machine,
    put(contents: Record<string, string>) {
      for (const [path, text] of Object.entries(contents)) {
        const file = path.startsWith(project.dir) ? path : at(path);
        Deno.mkdirSync(dirname(file), { recursive: true });
        Deno.writeTextFileSync(file, text);
      }
    },
    text: (path: string) => Deno.readTextFileSync(at(path)),
    parsed: (path: string) => JSON.parse(self.text(path)),
    snapshot: () => snapshot(project.home),
    wire(id: string, { squad = smallSquad(), skip = [], ...options } = {}) {
      const scope = { machine, ...options };
      using installer = new Installer(scope);
      return installer.wire(...installationOf(harnessNamed(id), scope, skip), squad);
    },
    unwire(id: string, options = {}) {
      using installer = new Installer({ machine, ...options });
      return installer.unwire(id);
    },
  };
  self.put(files);
  return self;
}
