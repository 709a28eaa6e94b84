import { basename, join, posix } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { isEnvFileName, originalName } from "../../lib/env_files.ts";
import {
  ifPresent,
  projectPath,
  readProjectText,
  realPathWithin,
  statIfPresent,
} from "../../lib/files.ts";
import type { Stack, StackPackage } from "../../core/project/stack.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import type { Environment } from "../environments.ts";
import { isTemplateName } from "./files.ts";
import type { Dialect } from "./syntax.ts";

/** The name also goes into `.gitignore`, where other characters have meanings. */
const PLAIN_NAME = /^[\w.-]+$/;

type Framework = NonNullable<StackPackage["framework"]>;

/** Frameworks that load and expand env files themselves: which file, and their public prefix. */
const LOADERS: Partial<Record<Framework, { file: string; prefix?: string }>> = {
  next: { file: ".env.local", prefix: "NEXT_PUBLIC_" },
  vite: { file: ".env.local", prefix: "VITE_" },
  astro: { file: ".env.local", prefix: "PUBLIC_" },
  sveltekit: { file: ".env.local", prefix: "PUBLIC_" },
  expo: { file: ".env.local", prefix: "EXPO_PUBLIC_" },
  nuxt: { file: ".env", prefix: "NUXT_PUBLIC_" },
  remix: { file: ".env" },
};

/** The env file to write, and how it will be read. */
export interface EnvTarget {
  /** From the root, with links resolved. */
  path: string;
  dialect: Dialect;
  /** What makes a variable visible to browser code, if anything does. */
  prefix?: string;
}

/** What makes a variable visible to a framework's browser code, if anything does. */
export function publicPrefix(framework?: Framework): string | undefined {
  return framework && LOADERS[framework]?.prefix;
}

/** The packages that are applications. A library that merely builds or tests with Vite is none. */
export function applications(root: string, { packages }: Stack): StackPackage[] {
  const framed = packages.filter(({ framework }) => framework);
  const served = framed.filter(({ framework, folder }) =>
    framework !== "vite" || realPathWithin(root, join(folder, "index.html"))
  );
  return served.length > 0 ? served : framed;
}

/**
 * Chooses the env file. `target` may be a file's name, a package's folder or a file's path; without
 * it, the file is the one that the project's application reads in that environment.
 */
export function chooseTarget(
  root: string,
  stack: Stack,
  target = "",
  environment: Environment = "development",
): EnvTarget {
  const refuse = (code: Refusal["code"], reason: string) =>
    new Refusal(code, `Cannot write ${target ? `"${target}"` : "the env file"}: ${reason}`);
  const typed = target.replaceAll("\\", "/");
  const name = isEnvFileName(posix.basename(typed)) ? posix.basename(typed) : undefined;
  let folder: string | undefined = name ? posix.dirname(typed) : typed;
  if (typed === "" || typed === name) {
    const folders = applications(root, stack).map((application) => application.folder);
    if (folders.length > 1 && !folders.includes(".")) {
      throw refuse(
        "usage",
        `several packages read one. Pass ${quoteList(folders)} or "." as "target"`,
      );
    }
    folder = folders[0] ?? ".";
  }
  const real = realPathWithin(root, folder);
  folder = real && statIfPresent(real)?.isDirectory ? projectPath(root, real) || "." : undefined;
  if (folder === undefined || folder.split("/").includes(".git")) {
    throw refuse("invalid", 'name a ".env" file or a folder inside the project');
  }

  const owner = stack.packages.findLast((one) =>
    one.folder === "." || `${folder}/`.startsWith(`${one.folder}/`)
  );
  const loader = owner?.framework && LOADERS[owner.framework];
  const usual = loader?.file ?? ".env";
  const own = environment === "development" ? usual : usual.replace(".env", `.env.${environment}`);
  const wanted = posix.join(folder, name ?? own);
  const path = resolveLink(root, wanted);
  if (path === undefined) {
    throw refuse(
      "denied",
      `"${wanted}" is a link that leads nowhere or out of the project. Remove the link`,
    );
  }
  if (isTemplateName(basename(path))) {
    throw refuse(
      "denied",
      `"${path}" is a template, which gets committed. Use ".env.local" or ".env"`,
    );
  }
  // A shell runs `.envrc`, so a value there would be code.
  if (
    !isEnvFileName(basename(path)) || !PLAIN_NAME.test(basename(path)) ||
    originalName(basename(path)) === ".envrc" ||
    statIfPresent(join(root, path))?.isFile === false
  ) {
    throw refuse("denied", `"${path}" is not a plain env file. Use ".env.local" or ".env"`);
  }
  return {
    path,
    prefix: loader?.prefix,
    dialect: loader ? "expanding" : dialectOf(root, stack, owner),
  };
}

/** A path with its link resolved, or `undefined` if that dangles or leaves the project. */
export function resolveLink(root: string, path: string): string | undefined {
  if (!ifPresent(() => Deno.lstatSync(join(root, path)))?.isSymlink) return path;
  const real = realPathWithin(root, path);
  return real && projectPath(root, real);
}

function dialectOf(root: string, stack: Stack, owner?: StackPackage): Dialect {
  if (!owner) return "dotenv";
  if (!owner.languages.some((language) => language.endsWith("script"))) return "portable";
  const manifest = readProjectText(root, join(owner.folder, "package.json")) ?? "";
  const expands = stack.packageManager === "bun" ||
    /"(?:dotenv-expand|dotenv-cli|react-scripts)"/.test(manifest);
  return expands ? "expanding" : "dotenv";
}
