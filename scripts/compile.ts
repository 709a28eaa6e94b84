import { join } from "node:path";

/**
 * The positions of the WebAssembly functions that V8 must not optimise. Some grammars have a lexer
 * there that is one enormous function, and optimising Swift's takes 450 MB.
 */
export const UNOPTIMISED_FUNCTIONS = [3, 8, 9, 11];
const UNOPTIMISED_MASK = UNOPTIMISED_FUNCTIONS.reduce((mask, at) => mask | 1 << at, 0);

/** Everything but FFI and remote imports. The host narrows this further as it starts. */
export const RUNTIME_FLAGS = [
  ...["read", "write", "env", "run", "sys", "net"].map((kind) => `--allow-${kind}`),
  ...["--no-prompt", "--no-config", "--no-lock", "--no-npm", "--no-remote"],
  "--unstable-worker-options",
  // A cold index then needs less memory and less CPU. The young heap holds one file's or one
  // query's objects, so few are copied, and too few to be worth sharing among threads.
  "--v8-flags=--no-turbofan,--max-semi-space-size=8,--no-parallel-scavenge," +
  "--heap-growing-percent=20,--no-wasm-inlining," +
  `--wasm-debug-mask-for-testing=${UNOPTIMISED_MASK}`,
];

/** The name of a platform's executable. */
export function programName(target: string): string {
  return target.includes("windows") ? "graphyloop.exe" : "graphyloop";
}

/** `deno compile` could not download the runtime that it builds on. */
export class NoBaseRuntime extends Error {}

/** Compiles the bundle in `app`, with its workers and assets, into one native executable. */
export async function compile(
  app: string,
  output: string,
  { target, env }: { target?: string; env?: Record<string, string> } = {},
): Promise<void> {
  const args = [
    ...["compile", "--no-check", ...RUNTIME_FLAGS],
    ...(target ? ["--target", target] : []),
    ...["--include", app, "--output", output, join(app, "main.js")],
  ];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, env }).output();
  if (success) return;
  const log = new TextDecoder().decode(stderr);
  const Failure = /denort/.test(log) ? NoBaseRuntime : Error;
  throw new Failure(`Cannot compile the program:\n${log}`);
}
