import * as z from "zod";
import { type Operation, operation } from "../../core/operation.ts";
import { abridged, count } from "../../lib/text/phrases.ts";

const skillsStatus = operation({
  tool: "skills_status",
  command: "skills status",
  summary: "List the skills installed for this user and project, and missing bundled ones",
  input: z.object({}),
  effect: "read",
  // It brings the YAML and TOML libraries, which a server would otherwise load as it starts.
  run: async (_input, { project }) =>
    (await import("./skill_inventory.ts")).takeInventory(project.root),
  text: ({ roots, installedCount, installed, bundled: { missing } }) =>
    [
      count(installedCount, "skill"),
      ...abridged(installed, installed.length, installedCount).map((name) => `  ${name}`),
      "",
      ...roots.map(({ dir, harness, count }) =>
        `${String(count).padStart(4)}  ${dir} (${harness})`
      ),
      missing.length > 0
        ? `Missing: ${missing.join(", ")}. Run "graphyloop install"`
        : "Every bundled skill is installed",
    ].join("\n"),
});

export const operations: Operation[] = [skillsStatus];
