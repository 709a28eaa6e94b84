import { posix, win32 } from "node:path";
import { systemHome } from "../../core/project/home.ts";
import { isWithin } from "../../lib/files.ts";
import type { Harness, PathPattern } from "./harness.ts";

/** What paths depend on. It is data, so that any system's paths can be worked out on any other. */
export interface Machine {
  os: typeof Deno.build.os;
  home: string;
  variables: Record<string, string>;
}

/**
 * This machine, with `home` as the home folder. If that is a stand-in, variables that point out of
 * it are ignored: they describe the real home, which must stay untouched.
 */
export function thisMachine(home: string): Machine {
  const variables = Object.entries(Deno.env.toObject())
    .filter(([, value]) => value && (home === systemHome() || isWithin(home, value)));
  return { os: Deno.build.os, home, variables: Object.fromEntries(variables) };
}

const APP_FOLDERS: Partial<Record<Machine["os"], PathPattern>> = {
  darwin: "~/Library/Application Support",
  windows: "${APPDATA:-~/AppData/Roaming}",
};

/** Resolves a profile's path. A relative one starts at `base`. */
export function expand(pattern: PathPattern, machine: Machine, base: string): string {
  const { resolve } = machine.os === "windows" ? win32 : posix;
  const app = APP_FOLDERS[machine.os] ?? "${XDG_CONFIG_HOME:-~/.config}";
  const whole = pattern.replace("<app>", () => app);
  const [, name, fallback, rest] = /^\$\{(\w+):-(.*)\}(.*)$/.exec(whole) ?? [];
  const fromHome = (path: string) => path.replace(/^~(?=$|[\\/])/, () => machine.home);
  if (!name) return resolve(base, fromHome(whole));
  const value = machine.variables[name];
  return resolve(value ? fromHome(value) : expand(fallback!, machine, base), `.${rest}`);
}

/** A harness's settings folder. */
export function harnessFolder({ folder, windowsFolder }: Harness, machine: Machine): string {
  return expand(machine.os === "windows" && windowsFolder || folder, machine, machine.home);
}

/** The variables that move a harness's files on this machine, made to hold in any working folder. */
export function relocations(harness: Harness, machine: Machine): Record<string, string> {
  const patterns = JSON.stringify(harness).replaceAll("<app>", "${APPDATA:-${XDG_CONFIG_HOME:-");
  return Object.fromEntries(
    Object.keys(machine.variables).filter((name) => patterns.includes(`\${${name}:-`))
      .map((name) => [name, expand(`\${${name}:-~}`, machine, machine.home)]),
  );
}
