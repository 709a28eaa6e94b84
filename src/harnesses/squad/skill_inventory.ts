import { join } from "node:path";
import { userHome } from "../../core/project/home.ts";
import { ifPresent, statIfPresent } from "../../lib/files.ts";
import { detect } from "../install/choose.ts";
import { thisMachine } from "../profile/paths.ts";
import { layoutAt } from "../install/plan/pieces.ts";
import { HARNESSES } from "../list.ts";
import { loadSquad } from "./prompts.ts";

const MAX_NAMES = 200;

function skillsIn(folder: string): string[] | undefined {
  return ifPresent(() => [...Deno.readDirSync(folder)])?.map(({ name }) => name)
    .filter((name) => statIfPresent(join(folder, name, "SKILL.md")));
}

/** Lists the skills that harnesses can see, by their folders' names. It opens none of them. */
export function takeInventory(root: string) {
  const machine = thisMachine(userHome());
  const detected = detect(machine);
  const places = HARNESSES.flatMap((harness) =>
    [undefined, root].flatMap((project) => {
      const { layout: { skills = [] }, locate } = layoutAt({ harness, machine, project });
      return skills.map((folder, at) => ({
        harness,
        dir: locate(folder),
        expected: at === 0 && !project && detected.includes(harness),
      }));
    })
  );
  const folders = [...Map.groupBy(places, ({ dir }) => dir)]
    .map(([dir, readers]) => ({ dir, readers, names: skillsIn(dir) }))
    .filter(({ readers, names }) => names || readers.some(({ expected }) => expected));
  const installed = [...new Set(folders.flatMap(({ names }) => names ?? []))].sort();
  const split = (names: string[]) => ({
    installed: names.filter((name) => installed.includes(name)),
    missing: names.filter((name) => !installed.includes(name)),
  });
  const { rules, agents, commands, skills } = loadSquad();
  const prompts = [rules, ...[...agents, ...commands].map(({ body }) => body)].join("\n");
  const expected = skills.map(({ name }) => name);
  return {
    roots: folders.map(({ dir, readers, names }) => {
      const inUse = readers.filter(({ harness }) => detected.includes(harness));
      const ids = (inUse.length > 0 ? inUse : readers.slice(0, 1)).map(({ harness }) => harness.id);
      return { harness: ids.join(", "), dir, present: !!names, count: names?.length ?? 0 };
    }),
    installedCount: installed.length,
    installed: installed.slice(0, MAX_NAMES),
    ...installed.length > MAX_NAMES && { omitted: installed.length - MAX_NAMES },
    bundled: { expected, ...split(expected) },
    referenced: split(expected.filter((name) => prompts.includes(name))),
  };
}
