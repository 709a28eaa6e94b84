import { rmSync } from "node:fs";
import { join, posix } from "node:path";
import { readProjectText, readTextIfPresent, realPathWithin } from "../../../../lib/files.ts";
import { filesBelow } from "../layout.ts";

const OUTPUT = ["classes", "test-classes", "maven-status"];

/** Empties a copy's compiled output once a source is gone, whose class or resource Maven keeps. */
export function clearStaleClasses(root: string, module: string): void {
  const real = Deno.realPathSync(root);
  const sources = filesBelow(root, posix.join(module, "src"));
  if (sources.length === 0 && !realPathWithin(real, join(module, "target"))) return;
  Deno.mkdirSync(join(root, module, "target"), { recursive: true });
  const target = realPathWithin(real, join(module, "target"));
  if (!target) return;
  const list = join(target, "graphyloop-sources.txt");
  const present = new Set(["", ...sources]);
  if (!readTextIfPresent(list)?.split("\n").every((path) => present.has(path))) {
    for (const name of OUTPUT) rmSync(join(target, name), { recursive: true, force: true });
  }
  Deno.writeTextFileSync(list, sources.join("\n"));
}

/** The manifests of the modules that a class path takes from a repository, not from the copy. */
export function installedModulesIn(root: string, modules: string[], classPath: string): string[] {
  return modules.map((module) => posix.join(module, "pom.xml")).filter((path) => {
    const pom = (readProjectText(root, path) ?? "").replace(/<!--[^]*?-->/g, "")
      .split(/<(?:dependencies|dependencyManagement|build|profiles)>/)[0]!;
    const own = pom.replace(/<parent>[^]*?<\/parent>/, "");
    const [group, artifact] = ["groupId", "artifactId"].map((name) => {
      const element = new RegExp(`<${name}>\\s*([^<\\s]+)`);
      return (element.exec(own) ?? element.exec(pom))?.[1];
    });
    return classPath.replaceAll("\\", "/").includes(`/${group?.replaceAll(".", "/")}/${artifact}/`);
  });
}
