import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { VERSION } from "../../../embedded.ts";
import { messageOf } from "../../core/errors.ts";
import { clip } from "../../lib/text/phrases.ts";

const PATIENCE_MS = 15_000;

/** Starts a server as a harness would and lists its tools. Returns the fault, if there is one. */
export async function probeServer(
  [command, ...args]: string[],
  variables: Record<string, string>,
): Promise<string | undefined> {
  const client = new Client({ name: "graphyloop-doctor", version: VERSION });
  const env = { ...Deno.env.toObject(), ...variables };
  try {
    const transport = new StdioClientTransport({ command: command!, args, env, stderr: "ignore" });
    await client.connect(transport, { timeout: PATIENCE_MS });
    await client.listTools(undefined, { timeout: PATIENCE_MS });
    const { name, version } = client.getServerVersion()!;
    return name === "graphyloop" ? undefined : `it is the server "${name}" ${version}`;
  } catch (error) {
    return messageOf(error).replace(/^spawn .* ENOENT$/, "there is no such program");
  } finally {
    await client.close();
  }
}

/** Runs a hook as a harness would, with no event. Returns the fault, if there is one. */
export async function probeHook(
  { command, args }: { command: string; args?: string[] },
): Promise<string | undefined> {
  const shell = Deno.build.os === "windows"
    ? ["powershell", "-NoProfile", "-Command"]
    : ["/bin/sh", "-c"];
  const [program, ...rest] = args ? [command, ...args] : [...shell, command];
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const hook = new Deno.Command(program!, { args: rest, stdin: "null", signal });
    const { code, stderr } = await hook.output();
    if (code === 0) return undefined;
    return clip(new TextDecoder().decode(stderr).trim(), 200) || `it exited with ${code}`;
  } catch (error) {
    return messageOf(error);
  }
}
