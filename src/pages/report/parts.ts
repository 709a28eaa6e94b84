import { html as markup } from "hono/html";
import { count } from "../../lib/text/phrases.ts";
import type { RunView } from "../../runs/engine/mod.ts";
import { criticalPath } from "../critical_path.ts";
import { GLYPHS, taskRowsOf, type TaskState } from "../task_rows.ts";

// Under the name `html`, the formatter would rewrite the templates, white space included.
export { markup };

/** Markup that is safe to put in a page. */
export type Html = ReturnType<typeof markup>;

/** What a template can hold. All but `Html` is escaped; `false` and `undefined` leave nothing. */
export type Content = Html | string | number | false | undefined | Content[];

/** A run, with what several parts of its report need. */
export type ReportData = ReturnType<typeof reportDataOf>;

/** Prepares a run for its report. */
export function reportDataOf(view: RunView, now: number) {
  const tasks = taskRowsOf(view, now);
  const anchors = new Map(view.tasks.map(({ id }, at) => [id, `task-${at}`]));
  return {
    view,
    now,
    tasks,
    /** The id of each task's element. It is a number, since a task's own id may be anything. */
    anchors,
    critical: criticalPath(tasks),
  };
}

/** A titled part of the page. */
export function panel(id: string, title: string, aside: Content, body: Content): Html {
  return markup`<section id="${id}"><header><h2>${title}</h2><div>${aside}</div></header>${body}</section>`;
}

/** A state's sign, in its colour. */
export function glyph(state: TaskState): Html {
  return markup`<i class="glyph ${state}" role="img" aria-label="${state}">${GLYPHS[state]}</i>`;
}

/** A moment. The page's script puts it in the reader's time zone. */
export function moment(ms: number): Html {
  const iso = new Date(ms).toISOString();
  return markup`<time datetime="${iso}">${iso}</time>`;
}

/** Paths or names, and how many more there are. */
export function chips(names: string[], most = 12): Content {
  return capped(names, most, (name) => markup`<code>${name}</code> `);
}

/** Links to tasks, and how many more there are. */
export function taskLinks({ anchors }: ReportData, ids: string[], most = 12): Content {
  return capped(ids, most, (id) => markup`<a class="chip" href="#${anchors.get(id)}">${id}</a> `);
}

/** The first items, drawn, and the number of the rest. */
export function capped<T>(items: T[], most: number, draw: (item: T) => Content): Content {
  const rest = items.length - most;
  return [
    items.slice(0, most).map(draw),
    rest > 0 && markup`<small>and ${count(rest, "more", "more")}</small>`,
  ];
}

/** Labelled facts, less the empty ones. */
export function facts(entries: Record<string, Content>): Html {
  const given = Object.entries(entries).filter(([, value]) => String(markup`${value}`) !== "");
  return markup`<dl>${
    given.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`)
  }</dl>`;
}
