import { posix } from "node:path";
import { readProjectText } from "../../lib/files.ts";
import { parseManifest } from "../../lib/manifests.ts";

/** A file that names commands: package.json, deno.json or a Makefile. */
export interface ScriptManifest {
  path: string;
  runner: "package" | "deno" | "make";
  scripts: Map<string, string>;
}

const FILES = [
  ["package.json", "package"],
  ["deno.json", "deno"],
  ["deno.jsonc", "deno"],
  ["Makefile", "make"],
  ["makefile", "make"],
  ["GNUmakefile", "make"],
] as const;

/** The script manifests in one folder of the project. */
export function manifestsIn(root: string, folder = "."): ScriptManifest[] {
  return FILES.flatMap(([name, runner]) => {
    const path = posix.join(folder, name);
    const text = readProjectText(root, path);
    if (text === undefined) return [];
    return {
      path,
      runner,
      scripts: runner === "make" ? makeRules(withIncludes(root, folder, text)) : jsonScripts(text),
    };
  });
}

function withIncludes(root: string, folder: string, makefile: string): string {
  const texts = new Map([["", makefile]]);
  for (const text of texts.values()) {
    for (const [, names] of text.matchAll(/^[-s]?include +(.+)/gm)) {
      for (const name of names!.trim().split(/ +/)) {
        if (!texts.has(name)) {
          texts.set(name, readProjectText(root, posix.join(folder, name)) ?? "");
        }
      }
    }
  }
  return [...texts.values()].join("\n");
}

function jsonScripts(text: string): Map<string, string> {
  const { scripts, tasks } = parseManifest(text);
  const entries = Object.entries<unknown>({ ...scripts ?? {}, ...tasks ?? {} });
  return new Map(
    entries.map(([k, body]) => [k, typeof body === "string" ? body : JSON.stringify(body)]),
  );
}

/** Each target's prerequisites and recipe, and each variable's value, which recipes expand. */
function makeRules(text: string): Map<string, string> {
  const rules = new Map<string, string>();
  const joined = text.replaceAll("\r\n", "\n").replaceAll("\\\n", " ");
  for (const [, names, body] of joined.matchAll(/^([\w./ -]+)((?:[:?+!]?=|:).*(?:\n+\t.*)*)/gm)) {
    const isVariable = /^(?::{1,2}|[?+!])?=/.test(body!);
    for (const name of names!.trim().split(/ +/)) {
      const key = isVariable ? `$${name}` : name;
      rules.set(key, (rules.get(key) ?? "") + body);
    }
  }
  return rules;
}

const RUNS_SCRIPTS = {
  package: /\b(npm|pnpm|yarn|bun|deno task|node --run|turbo|lerna|nx|run-[sp]|concurrently)\b/,
  deno: /\bdeno task\b|"dependencies"/,
  make: /\bg?make\b|\bMAKE\b/,
};

/**
 * The scripts that a command may lead to, by `manifest#name`: those it names, those they name,
 * and their pre and post scripts. It errs towards too many, as a pin that misses one is no pin.
 */
export function scriptsBehind(
  command: string,
  manifests: ScriptManifest[],
): Record<string, string> {
  const found: Record<string, string> = {};
  const texts: { text: string; from?: ScriptManifest }[] = [{ text: command }];
  for (const { text, from } of texts) {
    const words = text.match(/[\w:./@*-]+/g) ?? [];
    for (const manifest of manifests) {
      const { path, runner, scripts } = manifest;
      if (!RUNS_SCRIPTS[runner].test(text) && !(runner === "make" && from === manifest)) continue;
      for (const [name, body] of scripts) {
        if (`${path}#${name}` in found || !words.some((word) => mayName(word, name))) continue;
        found[`${path}#${name}`] = body;
        texts.push({ text: body, from: manifest });
      }
    }
  }
  return found;
}

function mayName(word: string, script: string): boolean {
  const name = word === "t" ? "test" : word.replace(/^(npm)?:/, "");
  if (name.endsWith("*")) return name.length > 2 && script.startsWith(name.replace(/\*+$/, ""));
  return [name, `pre${name}`, `post${name}`, `$${name}`].includes(script);
}
