/** A task of a scenario, with the files of the real commit that it writes. */
export interface Step {
  id: string;
  description: string;
  owns?: string[];
  dependsOn?: string[];
  agent?: string;
}

/** A real commit, made again by an agent that follows the installed rules. */
export interface Scenario {
  /** The folder of its installed clone. */
  project: string;
  commit: string;
  goal: string;
  /** Without tasks it is a fix, which has no run. */
  tasks?: Step[];
  /** Whether it stops at the first verdict of the affected tests. */
  firstVerdict?: boolean;
}

/** The scenarios. Each goal is its commit's subject. */
export const SCENARIOS: Scenario[] = [
  {
    project: "express",
    commit: "18e5985b",
    goal: "res.send: add Content-Length header only if Transfer-Encoding is not present",
  },
  {
    project: "commander",
    commit: "c324ea3d",
    goal: "Add support for groups of options and commands in the help",
    tasks: [
      {
        id: "option",
        description: "Let an option name its help group",
        owns: ["lib/option.js", "tests/option.chain.test.js"],
      },
      {
        id: "command",
        description: "Let a command name its help group, and default groups for what it adds",
        owns: ["lib/command.js", "tests/command.chain.test.js", "tests/command.helpOption.test.js"],
      },
      {
        id: "help",
        description: "Show options and commands under their groups' headings",
        owns: ["lib/help.js", "tests/helpGroup.test.js"],
        dependsOn: ["option", "command"],
      },
      {
        id: "docs",
        description: "Describe help groups, with an example",
        owns: ["Readme.md", "examples/help-groups.js"],
        dependsOn: ["option", "command"],
      },
      {
        id: "review",
        description: "Review help groups",
        agent: "chadi-reviewer",
        dependsOn: ["help", "docs"],
      },
    ],
  },
  {
    project: "socket.io",
    commit: "b25738c4",
    goal: "parser: add a limit to the number of binary attachments",
    firstVerdict: true,
  },
];
