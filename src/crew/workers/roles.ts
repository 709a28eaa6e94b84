import { Refusal } from "../../core/errors.ts";
import { type Agent, loadSquad } from "../../harnesses/mod.ts";
import { clip } from "../../lib/text/phrases.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { AGENT_OF_TYPE } from "../../runs/engine/mod.ts";
import { MAX_WORKERS } from "../settings.ts";

/** Other names for members of the squad. */
const ALIASES = new Map<string, string>(Object.entries({
  ...AGENT_OF_TYPE,
  "explore": AGENT_OF_TYPE.explorer,
  "plan": AGENT_OF_TYPE.architect,
  "code-reviewer": AGENT_OF_TYPE.reviewer,
  "frontend-developer": AGENT_OF_TYPE.frontend,
  "general-purpose": AGENT_OF_TYPE.coder,
}));

let squad: Agent[] | undefined;

/** Every role that a worker can have. */
export function allRoles(): Agent[] {
  return squad ??= loadSquad().agents;
}

/** The member of the squad that a name stands for, if any. */
export function findRole(name: string): Agent | undefined {
  const wanted = name.toLowerCase();
  const names = [ALIASES.get(wanted), wanted, `chadi-${wanted}`];
  return allRoles().find((agent) => names.includes(agent.name));
}

/** Like {@linkcode findRole}, but it refuses an unknown role rather than guess its rights. */
export function roleNamed(name: string): Agent {
  const role = findRole(name);
  if (role) return role;
  const known = allRoles().map((agent) => agent.name);
  const hint = didYouMean(name, [...known, ...ALIASES.keys()]) || `: choose ${known.join(", ")}`;
  throw new Refusal("usage", `Unknown role "${clip(name, 60)}"${hint}`);
}

/** Whether a role may edit files. */
export function writes(role: Agent): boolean {
  return role.access === "write";
}

/** The size of a crew and, if they were named, the role of each of its tasks. */
export interface RoleList {
  workers: number;
  roles?: string[];
}

/** Whether a word is meant as a line-up rather than as the start of a goal. */
export function isRoleList(word: string): boolean {
  return /^\d+([:+]\S*)?$/.test(word);
}

/** Reads `3` or `2:explore+1:code-reviewer`. */
export function parseRoleList(text: string): RoleList {
  const refuse = (fault: string) => new Refusal("usage", `Cannot use crew "${text}": ${fault}`);
  const groups = text.split("+").map((part) => {
    const [, amount, role] = /^(\d+)(?::([\w-]+))?$/.exec(part) ?? [];
    if (!Number(amount)) throw refuse('write a number from 1, or such as "2:explore+1:plan"');
    return { amount: Number(amount), role };
  });
  const workers = groups.reduce((sum, { amount }) => sum + amount, 0);
  if (workers > MAX_WORKERS) throw refuse(`a crew has at most ${MAX_WORKERS} workers`);
  if (groups.length === 1 && !groups[0]!.role) return { workers };
  const roles = groups.flatMap(({ amount, role = "general-purpose" }) =>
    Array<string>(amount).fill(roleNamed(role).name)
  );
  return { workers, roles };
}
