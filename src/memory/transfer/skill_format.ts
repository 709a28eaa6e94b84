import { basename, dirname } from "node:path";
import { parse, stringify } from "yaml";
import { messageOf, Refusal } from "../../core/errors.ts";
import { isRecord } from "../../lib/json.ts";
import { labelOf } from "../engine/citations/citation.ts";
import { shortHash } from "../engine/short_hash.ts";
import type { SkillToWrite } from "../engine/transfer/skill_sync.ts";
import { splitFrontMatter } from "../../lib/text/front_matter.ts";
import { clip } from "../../lib/text/phrases.ts";

const CONFLICT_MARK = /^<{7} .*\n[^]*^>{7} /m;

/** A name for a skill's folder: its first words, and enough of its id to keep it apart. */
export function skillName({ record: { id, content } }: SkillToWrite): string {
  const words = content.slice(0, 200).normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g) ?? ["skill"];
  const start = words.slice(0, 6).join("-").slice(0, 48).replace(/-$/, "");
  return `${start}-${shortHash(id).slice(0, 8)}`;
}

/** A skill as a SKILL.md. The format allows only text as values under `metadata`. */
export function renderSkill({ record, class: skillClass }: SkillToWrite, name: string): string {
  const { id, type, content, author, retired, citations, updatedAt } = record;
  const summary = content.replace(/\s+/g, " ").replace(/[<>]/g, "");
  const prefix = retired ? "Retired: " : skillClass === "anti-pattern" ? "Avoid: " : "";
  const header = {
    name,
    description: clip(prefix + summary, 200),
    metadata: {
      "graphyloop-id": id,
      "graphyloop-type": type,
      "graphyloop-class": skillClass,
      "graphyloop-updated": new Date(updatedAt).toISOString(),
      "graphyloop-retired": retired,
      "graphyloop-files": citations?.map(labelOf).join(", "),
      "graphyloop-citations": citations && JSON.stringify(citations),
      author,
    },
  };
  return `---\n${stringify(header, { lineWidth: 0 })}---\n\n${content}\n`;
}

/** Reads a SKILL.md, ours or anyone's, as a record. The class that it claims is ignored. */
export function parseSkill(saved: string, path: string): Record<string, unknown> {
  const refuse = (reason: string) => new Refusal("invalid", `Cannot read "${path}": ${reason}`);
  const text = saved.replaceAll("\r\n", "\n");
  if (CONFLICT_MARK.test(text)) throw refuse("it has an unresolved merge conflict");
  const front = splitFrontMatter(text);
  if (front.header === undefined) {
    throw refuse(`it does not start with front matter between "---" lines`);
  }
  try {
    const header: unknown = parse(front.header, { schema: "failsafe", logLevel: "error" });
    const { name = basename(dirname(path)), description, metadata } = isRecord(header)
      ? header
      : {};
    const ours = isRecord(metadata) ? metadata : {};
    const body = front.body.trim();
    const citations = ours["graphyloop-citations"];
    const updated = Date.parse(String(ours["graphyloop-updated"]));
    return {
      id: ours["graphyloop-id"] ?? `skill-${shortHash(String(name)).slice(0, 16)}`,
      type: ours["graphyloop-type"] === "lesson" ? "lesson" : "pattern",
      // In someone else's skill, only the description says when the body applies.
      content: ours["graphyloop-id"] ? body : [description, body].filter(Boolean).join("\n\n"),
      author: ours.author,
      retired: ours["graphyloop-retired"],
      citations: typeof citations === "string" ? JSON.parse(citations) : undefined,
      updatedAt: Number.isNaN(updated) ? undefined : Math.min(updated, Date.now()),
    };
  } catch (error) {
    throw refuse(`its front matter is not valid (${messageOf(error).split("\n")[0]})`);
  }
}
