import { type Failure, Refusal, toFailure } from "../core/errors.ts";
import { commandsByHeading, commandsStartingWith } from "../catalogue.ts";
import type { Operation } from "../core/operation.ts";
import { perform, toJson } from "../core/perform.ts";
import { locateProject } from "../core/project/location.ts";
import { giveUpNetwork } from "../core/sandbox/network.ts";
import { writeParts } from "../lib/streams.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { parseArguments } from "./arguments.ts";
import { outline } from "./plain_result.ts";
import { clearProgress, printable, terminalCaller } from "./terminal.ts";

/** Runs a command line and returns the exit code: 0 done, 1 failed or refused, 2 wrong usage. */
export async function runCli(args: string[]): Promise<number> {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const wantsHelp = args[0] === "help" || flags.includes("--help") || flags.includes("-h");
  const words = args[0] === "help" ? args.slice(1) : args;
  try {
    const named = words[0] !== undefined && !words[0].startsWith("-");
    if (wantsHelp && !named) return print((await import("./help.ts")).overview(await sections()));
    return await dispatch(named ? words : ["status", ...words], wantsHelp);
  } catch (error) {
    return report(toFailure(error), flags.includes("--json"));
  }
}

async function dispatch(args: string[], wantsHelp: boolean): Promise<number> {
  const [first, second] = args as [string, string?];
  const family = await familyOf(first);
  const operation = family.find(({ command }) => command === `${first} ${second}`) ??
    family.find(({ command }) => command === first);
  if (wantsHelp) {
    const { commandHelp, commandList } = await import("./help.ts");
    if (!operation) return print(`Usage: graphyloop ${first} COMMAND\n\n${commandList(family)}`);
    const below = family.filter(({ command }) => command!.startsWith(`${operation.command} `));
    return print(commandHelp(operation, below));
  }
  if (operation) return await execute(operation, args.slice(operation.command!.split(" ").length));
  const choices = family.map(({ command }) => command!.slice(first.length + 1));
  const hint = (second && didYouMean(second, choices)) || `: choose ${choices.join(", ")}`;
  const typed = second && !second.startsWith("-") ? `Unknown command "${first} ${second}"` : "";
  throw new Refusal("usage", `${typed || `"${first}" needs a command`}${hint}`);
}

async function familyOf(word: string): Promise<Operation[]> {
  const catalogued = await commandsStartingWith(word);
  if (catalogued.length > 0) return catalogued;
  const { SURFACE_COMMANDS } = await import("./surface_commands.ts");
  const own = SURFACE_COMMANDS.filter(({ command }) => command === word);
  if (own.length > 0) return own;
  const known = [...(await sections()).values()].flat().map((o) => o.command!.split(" ")[0]!);
  const hint = didYouMean(word, known) || `: see "graphyloop --help"`;
  throw new Refusal("usage", `Unknown command "${word}"${hint}`);
}

/** Every command, under its heading. */
export async function sections(): Promise<Map<string, Operation[]>> {
  const { SURFACE_COMMANDS } = await import("./surface_commands.ts");
  return (await commandsByHeading()).set("For harnesses and shells", SURFACE_COMMANDS);
}

async function execute(operation: Operation, args: string[]): Promise<number> {
  const { input, json } = parseArguments(operation, args);
  // The runtime has already decoded the arguments, and this mark is all that is left of such bytes.
  const garbled = args.findIndex((word) => word.includes("\uFFFD"));
  if (garbled >= 0 && operation.effect !== "read") {
    throw new Refusal(
      "usage",
      `Cannot run "${operation.command}": argument ${
        garbled + 1
      } is not UTF-8, or has the character U+FFFD that stands for such bytes`,
    );
  }
  const servesProjects = operation.needsProject || operation.command === "call";
  if (!operation.network) giveUpNetwork({ servesProjects });
  const interrupt = new AbortController();
  if (operation.interruptible) {
    const signals: Deno.Signal[] = Deno.build.os === "windows"
      ? ["SIGINT", "SIGBREAK"]
      : ["SIGINT", "SIGTERM", "SIGHUP"];
    for (const signal of signals) Deno.addSignalListener(signal, () => interrupt.abort());
  }
  const caller = terminalCaller(json, interrupt.signal);
  const outcome = await perform(operation, input, caller, locateProject);
  clearProgress();
  if ("failure" in outcome) return report(outcome.failure, json || operation.command === "call");
  const { result } = outcome;
  const parts = operation.stream?.(result, json);
  if (parts) await printParts(parts);
  else if (json) {
    console.log(JSON.stringify(toJson({ result: operation.json?.(result) ?? result })));
  } else print(await operation.text?.(result) ?? outline(result));
  return operation.failed?.(result) ? 1 : 0;
}

function print(text: string): number {
  if (text) console.log("%s", printable(text));
  return 0;
}

async function printParts(parts: AsyncIterable<string>): Promise<void> {
  try {
    await writeParts(Deno.stdout, parts);
  } catch (error) {
    // A reader such as `head` has all that it wants.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

function report(failure: Failure, json: boolean): number {
  if (json) console.log(JSON.stringify(toJson({ failure })));
  else console.error("%s", printable(failure.message));
  return failure.code === "usage" ? 2 : 1;
}
