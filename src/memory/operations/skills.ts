import * as z from "zod";
import { SKILL_CLASSES } from "../engine/model.ts";
import { count } from "../../lib/text/phrases.ts";
import { importText, skillReportText, skillsText, withTotal } from "../wording.ts";
import { type Operation, operation } from "../../core/operation.ts";

const files = () => import("../transfer/skill_files.ts");

const list = operation({
  command: "skills list",
  summary: "List this project's lessons and patterns, with how each has fared",
  input: z.object({ class: z.enum(SKILL_CLASSES).optional(), limit: z.int().min(1).default(50) }),
  help: { class: "Only this class", limit: "The most to show" },
  effect: "read",
  run: ({ class: only, limit }, { project }) => project.engine.memory.listSkills({ only, limit }),
  text: ({ skills, total }) =>
    withTotal(skillsText(skills), skills.length, total) ||
    `No skills. Runs leave lessons, and so does "graphyloop memory store --type lesson"`,
});

const report = operation({
  command: "skills report",
  summary: "Count skills by class, and the tasks they went into by outcome",
  input: z.object({}),
  effect: "read",
  run: (_, { project }) => project.engine.memory.reportSkills(),
  text: skillReportText,
});

const trial = operation({
  command: "skills trial",
  summary: "Let imported memories into briefs, to be proven or withdrawn by how their tasks end",
  details:
    "Read each one first: its text goes to your agents. A failed skill starts with a clean record.",
  input: z.object({ ids: z.array(z.string().min(1)).min(1), stop: z.boolean().default(false) }),
  positionals: ["ids"],
  help: { ids: `Ids from "memory list --untrusted"`, stop: "Take them out of briefs again" },
  effect: "write",
  run: async ({ ids, stop }, { project }) => ({
    skills: await project.engine.memory.trial(ids, { stop }),
  }),
  text: ({ skills }) =>
    skills.map(({ id, trust, content }) =>
      trust === "untrusted"
        ? `${id} is out of briefs`
        : `${id} is on trial. Related tasks will be told:\n${content.replace(/^/gm, "  ")}`
    ).join("\n\n"),
});

const exportAll = operation({
  command: "skills export",
  summary: "Write skills as SKILL.md files, to commit and merge through git",
  input: z.object({ folder: z.string().min(1).optional(), proven: z.boolean().default(false) }),
  positionals: ["folder"],
  help: { folder: "Where to write; .graphyloop/skills if absent", proven: "Only proven skills" },
  effect: "destroy",
  run: async (options, { project }) => (await files()).exportSkillFiles(project, options),
  text: ({ folder, written, unchanged, edited }) =>
    [
      `Wrote ${count(written.length, "skill")} to ${folder}; ${unchanged} already there`,
      ...edited.map((path) => `Left ${path}: it was edited. Run "graphyloop skills import"`),
    ].join("\n"),
});

const importAll = operation({
  command: "skills import",
  summary: "Merge SKILL.md files, as untrusted until they are put on trial",
  input: z.object({ path: z.string().min(1).optional() }),
  positionals: ["path"],
  help: { path: "A SKILL.md or a folder of them; .graphyloop/skills if absent" },
  effect: "write",
  run: async ({ path }, { project }) => await (await files()).importSkillFiles(project, path),
  text: (counts) => importText({ ...counts, trusted: false }),
});

/** The commands on a project's learned skills. */
export const operations: Operation[] = [list, report, trial, exportAll, importAll];
