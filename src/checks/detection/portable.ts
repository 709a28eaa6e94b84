import { join } from "node:path";
import { statIfPresent } from "../../lib/files.ts";

const PROGRAM = /(^|&& )(\.\/(?:gradlew|mvnw)|python3|(?:\.\.\/)*\.?venv\/bin\/python)(?= |$)/g;

/**
 * A command as this system must spell it. The config is shared by people on every system, so it
 * names wrappers and Python as Linux does, and a virtual environment that not everyone has.
 */
export function forThisSystem(
  command: string,
  root: string,
  os: typeof Deno.build.os = Deno.build.os,
): string {
  const folder = join(root, /^cd (\S+) && /.exec(command)?.[1] ?? ".");
  return command.replace(PROGRAM, (_, before: string, program: string, at: number) => {
    // An earlier step of the command may be what makes the environment.
    const isFirst = /^(?:cd \S+ )?$/.test(command.slice(0, at));
    const lacksIt = isFirst && program.includes("venv/") &&
      !statIfPresent(join(folder, program, "../.."));
    const meant = lacksIt ? "python3" : program;
    return before +
      (os === "windows"
        ? meant.replace("python3", "python").replace("/bin/", "/Scripts/").replaceAll("/", "\\")
        : meant);
  });
}
