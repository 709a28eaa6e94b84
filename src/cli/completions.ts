import * as z from "zod";
import { allOperations } from "../catalogue.ts";
import { globalOperation, type Operation } from "../core/operation.ts";
import { flagsOf } from "./arguments.ts";

type Shell = "bash" | "zsh" | "fish" | "powershell";

/** Builds the `completions` command, which must know the commands that are listed beside it. */
export function completionsCommand(siblings: Operation[]): Operation {
  const command: Operation = globalOperation({
    command: "completions",
    summary: "Print a shell's completion script",
    details: "For bash or zsh, add to your profile: source <(graphyloop completions bash)",
    input: z.object({ shell: z.enum(["bash", "zsh", "fish", "powershell"]) }),
    positionals: ["shell"],
    effect: "read",
    async run({ shell }) {
      const offers = offersAfter([...await allOperations(), ...siblings, command]);
      return { script: SCRIPTS[shell](offers) };
    },
    text: ({ script }) => script,
  });
  return command;
}

/** What may follow each sequence of command words, longest sequence first. */
function offersAfter(operations: Operation[]): [typed: string, offers: string][] {
  const offers = new Map<string, Set<string>>();
  const offer = (typed: string[], ...words: string[]) => {
    const key = typed.join(" ");
    offers.set(key, new Set([...offers.get(key) ?? [], ...words]));
  };
  for (const operation of operations) {
    const words = operation.command?.split(" ") ?? [];
    words.forEach((word, at) => offer(words.slice(0, at), word));
    if (words.length === 0) continue;
    offer(words, ...flagsOf(operation).map(({ name }) => `--${name}`), "--json", "--help");
  }
  return [...offers].sort(([a], [b]) => b.length - a.length)
    .map(([typed, words]) => [typed ? `${typed} ` : "", [...words].join(" ")]);
}

const bash = (offers: [string, string][]) =>
  `_graphyloop() {
  local offers
  case "\${COMP_WORDS[*]:1:$((COMP_CWORD - 1))} " in
${offers.map(([typed, words]) => `    "${typed}"*) offers="${words}" ;;`).join("\n")}
  esac
  COMPREPLY=($(compgen -W "$offers" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _graphyloop graphyloop`;

const SCRIPTS: Record<Shell, (offers: [string, string][]) => string> = {
  bash,
  zsh: (offers) => `autoload -U +X bashcompinit && bashcompinit\n${bash(offers)}`,
  fish: (offers) =>
    `function __graphyloop
  set -l typed (commandline -opc)
  switch "$typed[2..] "
${offers.map(([typed, words]) => `    case "${typed}*"; printf '%s\\n' ${words}`).join("\n")}
  end
end
complete -c graphyloop -a '(__graphyloop)'`,
  powershell: (offers) =>
    `Register-ArgumentCompleter -Native -CommandName graphyloop -ScriptBlock {
  param($word, $command)
  $typed = ($command.CommandElements | Select-Object -Skip 1 | Where-Object { "$_" -ne $word }) -join ' '
  $offers = switch -Wildcard ("$typed ") {
${offers.map(([typed, words]) => `    '${typed}*' { '${words}'; break }`).join("\n")}
  }
  $offers -split ' ' | Where-Object { $_.StartsWith($word) }
}`,
};
