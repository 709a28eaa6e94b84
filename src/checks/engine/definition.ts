/** A named project command, with the package scripts that it leads to. */
export interface CheckDefinition {
  command: string;
  timeoutSeconds: number;
  /** Script bodies by `manifest#name`. */
  scripts: Record<string, string>;
  /** Globs of the JUnit files that it writes. */
  junit?: string[];
  /** Whether it may run beside other checks, where the config says. */
  sideBySide?: boolean;
  /** For the gate: the commit that its tests are compared with. */
  base?: string;
}

/** Checks by name. */
export type Checks = Record<string, CheckDefinition>;

/** How a check differs from its pin, one line for each command or script. Empty if it does not. */
export function checkChanges(pinned: CheckDefinition, actual: CheckDefinition): string[] {
  const change = (what: string, from?: string, to?: string) =>
    from === to ? [] : [`${what}: ${JSON.stringify(from ?? "")} → ${JSON.stringify(to ?? "")}`];
  // A package that the run adds brings scripts of its own; that weakens nothing.
  const manifestOf = (script: string) => script.slice(0, script.indexOf("#"));
  const known = new Set(Object.keys(pinned.scripts).map(manifestOf));
  const scripts = Object.keys({ ...pinned.scripts, ...actual.scripts })
    .filter((script) => known.has(manifestOf(script)));
  return [
    ...change("command", pinned.command, actual.command),
    ...change("base", pinned.base, actual.base),
    ...change("junit", pinned.junit?.join(), actual.junit?.join()),
    ...scripts.flatMap((script) => change(script, pinned.scripts[script], actual.scripts[script])),
  ];
}
