import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Project } from "../projects.ts";
import type { Place } from "./census.ts";

/** A place, with the offset of the name in its line. */
export interface Spot extends Place {
  column: number;
}

interface Message {
  id?: number;
  method?: string;
  params?: { quiescent?: boolean };
  result?: unknown;
  error?: { message: string };
}

/** The id of what is defined at a spot. A line would not do: parameters share their function's. */
export function idAt({ path, line, column }: Omit<Spot, "name">): string {
  return `${path.startsWith("..") ? "library:" : ""}${path}:${line}:${column}`;
}

/** Starts a language server in a project. */
export async function languageServer(project: Project, command: string[], options: object = {}) {
  const child = spawn(command[0]!, command.slice(1), {
    cwd: project.path,
    env: { ...Deno.env.toObject(), ...project.env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(child, "spawn");
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  const loaded = Promise.withResolvers<void>();
  const stopped = once(child, "exit").then(() => {
    throw new Error(`Cannot go on: ${command[0]} has stopped`);
  });
  let lastId = 0;
  let unread = Buffer.alloc(0);

  function send(message: object): void {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  function receive({ id, method, params, result, error }: Message): void {
    if (params?.quiescent) loaded.resolve();
    if (id === undefined) return;
    if (method) send({ id, result: null });
    else if (error) waiting.get(id)!.reject(new Error(`${command[0]} failed: ${error.message}`));
    else waiting.get(id)!.resolve(result);
  }

  child.stdout.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let head; (head = unread.indexOf("\r\n\r\n")) >= 0;) {
      const end = head + 4 + Number(/\d+/.exec(unread.toString("ascii", 0, head)));
      if (unread.length < end) return;
      receive(JSON.parse(unread.toString("utf8", head + 4, end)));
      unread = unread.subarray(end);
    }
  });

  function request<Result>(method: string, params: object): Promise<Result> {
    const answer = Promise.withResolvers<unknown>();
    waiting.set(++lastId, answer);
    send({ id: lastId, method, params });
    return Promise.race([answer.promise, stopped]) as Promise<Result>;
  }

  const uriOf = (path: string) => pathToFileURL(join(project.path, path)).href;
  await request("initialize", {
    processId: Deno.pid,
    rootUri: uriOf("."),
    workspaceFolders: [{ uri: uriOf("."), name: project.name }],
    initializationOptions: options,
    capabilities: {
      textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
      experimental: { serverStatusNotification: true },
    },
  });
  send({ method: "initialized", params: {} });

  const ask = <Result>(about: string, path: string, more = {}) =>
    request<Result | null>(`textDocument/${about}`, {
      textDocument: { uri: uriOf(path) },
      ...more,
    });
  return {
    ask,
    /** Shows the server a file as an editor would. */
    open(path: string, languageId: string): void {
      const text = Deno.readTextFileSync(join(project.path, path));
      const textDocument = { uri: uriOf(path), languageId, version: 1, text };
      send({ method: "textDocument/didOpen", params: { textDocument } });
    },
    /** Waits until a server that reports its status has loaded the project. */
    loaded: () => Promise.race([loaded.promise, stopped]),
    /** The ids of what a name is bound to. */
    async definitionsOf({ path, line, column }: Spot, about = "definition"): Promise<string[]> {
      type Location = { uri: string; range: { start: { line: number; character: number } } };
      const position = { line: line - 1, character: column };
      return (await ask<Location[]>(about, path, { position }) ?? []).map(({ uri, range }) =>
        idAt({
          path: relative(project.path, fileURLToPath(uri)),
          line: range.start.line + 1,
          column: range.start.character,
        })
      );
    },
    [Symbol.dispose]: () => void child.kill(),
  };
}
