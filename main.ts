import { entryUrl, VERSION } from "./embedded.ts";

// Hooks run around every edit and `--version` is their yardstick, so neither loads the catalogue.
async function main([first, ...rest]: string[]): Promise<number> {
  if (first === "--version" || first === "-v") {
    console.log(rest.includes("--json") ? JSON.stringify({ ok: true, version: VERSION }) : VERSION);
    return 0;
  }
  if (first === "hook" && rest.length === 2 && !rest.some((word) => word.startsWith("-"))) {
    Deno.permissions.revokeSync({ name: "net" });
    const hooks: typeof import("./src/hooks/main.ts") = await import(
      entryUrl("src/hooks/main").href
    );
    return await hooks.runHook(rest[0]!, rest[1]!);
  }
  if (first === "mcp" && rest.length === 0) {
    await (await import("./src/mcp/stdio.ts")).serveStdio();
    return 0;
  }
  const module = (await import("./src/catalogue.ts")).engineOf(first ?? "status");
  if (module && !rest.includes("--project")) {
    (await import("./src/core/sandbox/warm_up.ts")).warmUp(module);
  }
  return await (await import("./src/cli/main.ts")).runCli(Deno.args);
}

Deno.exit(await main(Deno.args));
