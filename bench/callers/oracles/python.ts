import { join } from "node:path";
import { installPeer } from "../../measure.ts";
import { type Project, runIn } from "../projects.ts";
import type { Census, Draw, Mention } from "./census.ts";
import { idAt, languageServer, type Spot } from "./language_server.ts";

const PYRIGHT = "pyright@1.1.414";

/** What python_names.py prints. */
interface Syntax {
  classes: { id: string; bases: Spot[] }[];
  functions: (Spot & { owner: string; isLocal: boolean })[];
  names: (Spot & Omit<Mention, "targets"> & { alias?: string })[];
}

/** Has Pyright bind every name that could be a drawn function's. */
export async function askPyright(project: Project, paths: string[], draw: Draw): Promise<Census> {
  const compiled = paths.filter((path) => path.endsWith(".py"));
  const lister = join(import.meta.dirname!, "python_names.py");
  const syntax: Syntax = JSON.parse(await runIn(project, "python3", lister, ...compiled));
  const program = join(await installPeer(PYRIGHT), "pyright", "langserver.index.js");
  using server = await languageServer(project, ["node", program, "--stdio"]);
  for (const path of compiled) server.open(path, "python");

  const bases = new Map<string, string[]>();
  const protocols = new Set<string>();
  for (const { id, bases: written } of syntax.classes) {
    bases.set(id, (await Promise.all(written.map((it) => server.definitionsOf(it)))).flat());
    if (written.some(({ name }) => name === "Protocol")) protocols.add(id);
  }
  const ancestorsOf = (id: string) => {
    const found = new Set(bases.get(id));
    for (const base of found) bases.get(base)?.forEach((next) => found.add(next));
    return found;
  };

  // Overloads, and a property with its setter, go by the first of them.
  const groups = [...Map.groupBy(syntax.functions, (it) => `${it.owner} ${it.name}`).values()];
  const firsts = new Map(groups.flatMap((group) => group.map((it) => [idAt(it), group[0]!])));
  const functions = groups.map((group) => group[0]!).map((it, _, all) => {
    const ancestors = ancestorsOf(it.owner);
    const overridden = all.filter(({ name, owner }) => name === it.name && ancestors.has(owner));
    return {
      ...it,
      id: idAt(it),
      overrides: overridden.map(idAt),
      lineage: [it.owner, ...ancestors],
    };
  });
  const drawn = await draw(functions.filter((it) => !it.isLocal && !/^__.+__$/.test(it.name)));

  const wanted = new Set(drawn.map(({ name }) => name));
  for (const { name, alias } of syntax.names) if (alias && wanted.has(name)) wanted.add(alias);
  const mentions: Mention[] = [];
  for (const spot of syntax.names.filter(({ name }) => wanted.has(name))) {
    const ids = await server.definitionsOf(spot);
    mentions.push({
      ...spot,
      targets: ids.map((id) => firsts.has(id) ? idAt(firsts.get(id)!) : id),
    });
    if (ids.some((id) => protocols.has(firsts.get(id)?.owner ?? ""))) {
      mentions.push({ ...spot, targets: [], isIndirect: true });
    }
  }
  return { compiled, drawn, functions, mentions };
}
