// Turns BUILDS/TARGET/graphyloop[.exe] into a release: archives, an install script, a Homebrew
// formula, a Scoop manifest and the checksums of them all.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_ROOT, VERSION } from "../embedded.ts";
import { sha256 } from "../src/lib/hash.ts";
import { programName } from "./compile.ts";
import { runOrExit } from "./run.ts";

const USAGE = "Usage: release.ts --tag TAG --url DOWNLOAD_FOLDER --homepage URL BUILDS OUTPUT";
const DESCRIPTION = "Turns an AI coding harness into a disciplined team";
const TEMPLATES = [
  "install.sh",
  "templates/release/graphyloop.rb",
  "templates/release/graphyloop.json",
];

/** The platforms of a release. */
export const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

function refuse(message: string): never {
  console.error(message);
  Deno.exit(1);
}

/** An address goes into shell, Ruby and JSON strings, so it may hold nothing that they interpret. */
function plainAddress(address: string): string {
  if (/^https?:\/\/[\w.:/%+~-]+$/.test(address)) return address.replace(/\/+$/, "");
  refuse(`Cannot release to "${address}": give an http(s) address, with %XX for other characters`);
}

async function pack(builds: string, target: string, output: string): Promise<string> {
  const folder = join(builds, target);
  const program = programName(target);
  // Workflow artifacts lose their mode.
  await Deno.chmod(join(folder, program), 0o755);
  const zipped = program.endsWith(".exe");
  const archive = join(output, `graphyloop-${target}.${zipped ? "zip" : "tar.gz"}`);
  await runOrExit(
    zipped
      ? ["zip", "--quiet", "--junk-paths", archive, join(folder, program), "LICENSE"]
      : ["tar", "-czf", archive, "-C", folder, program, "-C", ASSET_ROOT, "LICENSE"],
  );
  return archive;
}

async function render(template: string, values: Record<string, string>, output: string) {
  const text = await Deno.readTextFile(join(ASSET_ROOT, template));
  const path = join(output, basename(template));
  const fill = (_: string, name: string) =>
    values[name] ?? refuse(`Cannot render "${template}": nothing is called "${name}"`);
  await Deno.writeTextFile(path, text.replace(/@([\w.-]+)@/g, fill));
  return path;
}

async function checksumsOf(paths: string[]): Promise<Record<string, string>> {
  const checksums: Record<string, string> = {};
  for (const path of paths) {
    const bytes = await Deno.readFile(path);
    checksums[basename(path)] = sha256(bytes);
  }
  return checksums;
}

async function main(): Promise<void> {
  const { values: { tag, url, homepage }, positionals } = parseArgs({
    args: Deno.args,
    options: { tag: { type: "string" }, url: { type: "string" }, homepage: { type: "string" } },
    allowPositionals: true,
  });
  const [builds, output] = positionals.map((path) => resolve(path));
  if (!tag || !url || !homepage || !builds || !output) refuse(USAGE);
  if (tag !== `v${VERSION}`) refuse(`Cannot release "${tag}": embedded.ts says ${VERSION}`);
  const addresses = { URL: plainAddress(url), HOMEPAGE: plainAddress(homepage) };
  const missing = TARGETS.filter((target) =>
    !existsSync(join(builds, target, programName(target)))
  );
  if (missing.length) refuse(`Cannot release: "${builds}" has no build for ${missing.join(", ")}`);
  // Everything in the folder gets published, so it must hold nothing else.
  if (existsSync(output)) refuse(`Cannot release into "${output}": it exists already`);

  await Deno.mkdir(output, { recursive: true });
  const archives = await checksumsOf(
    await Promise.all(TARGETS.map((target) => pack(builds, target, output))),
  );
  const values = { VERSION, DESCRIPTION, ...addresses, ...archives };
  const rendered = await checksumsOf(
    await Promise.all(TEMPLATES.map((template) => render(template, values, output))),
  );
  const lines = Object.entries({ ...archives, ...rendered }).map(([name, sum]) =>
    `${sum}  ${name}\n`
  );
  await Deno.writeTextFile(join(output, "SHA256SUMS"), lines.join(""));
  console.log(`Wrote release ${tag} to ${output}`);
}

if (import.meta.main) await main();
