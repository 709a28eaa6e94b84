import { posix } from "node:path";
import { languageOf } from "../../../code/engine/mod.ts";
import { isRecord } from "../../../lib/json.ts";
import { parseJsonc } from "../../../lib/jsonc.ts";
import type { Citation } from "./citation.ts";
import type { CitedFile } from "./cited_file.ts";

const JSON_SECTIONS = /dependencies$|^imports$|^require(-dev)?$/i;

/** Whether a file really has the import or the dependency that a citation states. */
export async function holds(source: CitedFile, { kind, name }: Citation): Promise<boolean> {
  return kind === "import" ? await imports(source, name!) : dependsOn(source, name!);
}

async function imports(source: CitedFile, target: string): Promise<boolean> {
  const wanted = moduleOf(target);
  return (await source.facts())?.imports.some(({ specifier, names }) => {
    if (names.some(({ imported, local }) => imported === target || local === target)) return true;
    const written = specifier.replace(/^(?:npm|node|jsr):/, "");
    const rest = written.startsWith(target) ? written.slice(target.length) : specifier;
    if (specifier === target || /^(?:$|[/.@]|::)/.test(rest) && rest !== specifier) return true;
    const module = moduleNamedBy(written, source.path);
    const modules = [module, ...names.map(({ imported }) => posix.join(module, imported))];
    // Aliases and source roots put a module's name at the end of its path.
    return modules.some((one) => `/${wanted}`.endsWith(`/${one}`) || one.endsWith(`/${wanted}`));
  }) ?? false;
}

/** The path, or the end of the path, that an import names. */
function moduleNamedBy(specifier: string, importer: string): string {
  const folder = posix.dirname(importer);
  if (/^\.\.?(\/|$)/.test(specifier)) return moduleOf(posix.join(folder, specifier));
  if (specifier.includes("/") || languageOf(specifier)) {
    return moduleOf(specifier.replace(/^[@~#$]\//, ""));
  }
  const [, dots, dotted] = /^(\.*)(?:(?:crate|self|super)::)*(.*)$/s.exec(specifier)!;
  const path = dotted!.replace(/\.|::|\\/g, "/");
  return dots ? posix.join(folder, "../".repeat(dots.length - 1), path) : path;
}

function moduleOf(path: string): string {
  const bare = languageOf(path) ? path.replace(/\.\w+$/, "") : path;
  return bare.replace(/^\.\//, "").replace(/\/(?:index|mod|__init__)$/, "");
}

function dependsOn({ path, text, lines }: CitedFile, target: string): boolean {
  if (/\.jsonc?$/.test(path)) {
    const manifest = parseJsonc(text, path);
    return isRecord(manifest) &&
      Object.entries(manifest).some(([section, packages]) =>
        JSON_SECTIONS.test(section) && isRecord(packages) && Object.hasOwn(packages, target)
      );
  }
  const canonical = (name: string) => name.toLowerCase().replaceAll("_", "-");
  return lines.some(({ text }) =>
    text.replace(/(?:^|\s)(?:#|\/\/).*/, "").split(/[^\w./-]+/).some((word) =>
      [word, word.replace(/^[\w-]*dependencies\.|\.workspace$/g, "")].map(canonical)
        .includes(canonical(target))
    )
  );
}
