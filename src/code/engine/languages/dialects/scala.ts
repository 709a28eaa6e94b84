import { captured, type Dialect } from "./dialect.ts";

/** A clause that opens no block. Only those above all other code add up to the file's package. */
const PACKAGE = /^package[ \t]+(?!object\b)([\w.]+)[ \t]*;?[ \t]*(?:\/\/.*)?(?=\r?$)/gm;
const PACKAGE_OBJECT = /^package[ \t]+object[ \t]+(\w+)[^{\n]{0,200}\{/m;
const IMPORT = /^([ \t]*import[ \t]+)(?:_root_\.)?(\w+)((?:[^{\n]|\{[^{}]{0,2000}\})*)/gm;

/** Spells out packages and imports, and adds a companion's members to its class. */
export const scala: Dialect = {
  rewrite(written) {
    const original = written.replace(/^\ufeff/, "");
    const parts = [...original.matchAll(PACKAGE)].map(([, name]) => name!);
    const object = PACKAGE_OBJECT.exec(original)?.[1];
    const own = [...parts, ...object ? [object] : []].join(".");
    // A file sees the members of each package that it opens on the way to its own.
    const opened = parts.map((_, at) => parts.slice(0, at + 1).join(".")).filter((it) =>
      it !== own
    );
    const clauses = [[`package ${own}`, ...opened.map((name) => `import ${name}.*`)].join("; ")];
    const imported = new Map<string, string>();
    const text = original.replace(IMPORT, (_, start: string, first: string, rest: string) => {
      // An import may start from what an earlier one brought in, or from an object of the package.
      const from = imported.get(first) ?? (own && /^[A-Z]/.test(first) ? `${own}.${first}` : first);
      const path = from + rest.replaceAll("=>", " as ").replace(/(?<=[.{,]\s{0,40})_(?!\w)/g, "*");
      const [, whole, last] = /^([\w.]+\.([A-Z]\w*))\s*$/.exec(path) ?? [];
      if (last) imported.set(last, whole!);
      return start + path;
    })
      .replace(PACKAGE, () => clauses.pop() ?? "")
      .replace(PACKAGE_OBJECT, `package ${own} {`);
    return { text };
  },

  adjust(matches, text) {
    const nameOf = ({ start, end }: { start: number; end: number }) => text.slice(start, end);
    const types = new Set(
      captured(
        matches.filter(({ captures: it }) => (it.class ?? it.interface ?? it.enum) && !it.object),
        "name",
      ).map(nameOf),
    );
    return matches.map((match) => {
      const { object, name, typed } = match.captures;
      if (object && types.has(nameOf(name!))) {
        return { ...match, captures: { extension: object, owner: name } };
      }
      // Type arguments stand in square brackets, and say nothing of a value's members.
      const plain = typed && /^(?:new\s+)?[\w.]+(?=\[[^()]*\](?:\(.*\))?$)/s.exec(nameOf(typed));
      if (plain) match.captures.typed = { start: typed.start, end: typed.start + plain[0].length };
      return match;
    });
  },
};
