import { type Attempt, type Note, totalUsage } from "../../runs/engine/mod.ts";
import { type Section, taskSectionsOf, threadsOf } from "../sections.ts";
import { isFinished, type TaskRow } from "../task_rows.ts";
import { effort, spending } from "../words.ts";
import {
  chips,
  type Content,
  facts,
  glyph,
  type Html,
  markup,
  panel,
  type ReportData,
  taskLinks,
} from "./parts.ts";

/** In a longer list, tasks start folded away in their sections. */
const MOST_OPEN_TASKS = 40;

// deno-fmt-ignore
const MEANINGS: Record<TaskRow["state"], string> = {
  verified: "Verified: its checks passed on the files it finished with",
  reported: "Reported: finished on the agent's word, with no check",
  cached: "Cached: an earlier run's result still holds",
  running: "Running", ready: "Ready to be claimed", waiting: "Waiting for its turn",
  gated: "Waiting for a person's approval", blocked: "Blocked by a failed task", failed: "Failed",
};

/** Every task, by wave or by epic and feature, each opening to all that is known of it. */
export function taskListPanel(data: ReportData): Html {
  const { view, tasks, anchors } = data;
  const notes = Map.groupBy(view.notes, ({ task }) => task);
  const attempts = Map.groupBy(view.attempts, ({ task }) => task);
  const entry = (task: TaskRow) =>
    markup`<details class="task" id="${anchors.get(task.id)}"><summary>
      ${glyph(task.state)}<b>${task.id}</b><span>${task.description}</span>
      <small>${task.agent}</small><small>${effort(task)}</small></summary>
      ${details(data, task, attempts.get(task.id) ?? [], notes.get(task.id) ?? [])}</details>`;
  const group = (section: Section): Html => {
    const isOpen = tasks.length <= MOST_OPEN_TASKS || section.sections.length > 0;
    return markup`<details class="group" id="group-${
      anchors.get(section.all[0]!.id)
    }-${section.sections.length}"
      ${isOpen && "open"}><summary>${section.title}
      <small>${section.all.filter(isFinished).length}/${section.all.length}</small></summary>
      ${section.tasks.map(entry)}${section.sections.map(group)}</details>`;
  };
  const filter =
    markup`<input id="filter" type="search" placeholder="Filter by text or state" aria-label="Filter tasks">`;
  return panel("tasks", "Tasks", filter, [
    taskSectionsOf(tasks).map(group),
    markup`<p id="no-match" hidden>No task matches.</p>`,
  ]);
}

function details(data: ReportData, task: TaskRow, attempts: Attempt[], notes: Note[]): Html {
  const unfinished = attempts.filter(({ status }) => status !== "completed");
  return facts({
    State: MEANINGS[task.state],
    Task: task.description,
    Acceptance: task.acceptance,
    After: taskLinks(data, task.dependsOn),
    Owns: chips(task.owns),
    Checks: chips(task.checks),
    Gate: task.gate,
    Result: task.result,
    Setbacks: unfinished.map(({ status, error }) => markup`<p><b>${status}</b> ${error}</p>`),
    Lessons: attempts.map(({ lesson }) => lesson && markup`<p>${lesson}</p>`),
    Spent: spending(totalUsage(attempts)),
    Notes: noteThreads(notes),
  });
}

/** Notes, with each side topic set off from the trunk. */
export function noteThreads(all: Note[]): Content {
  return threadsOf(all).map(({ topic, notes }) => {
    const lines = notes.map(({ text, answer }) =>
      answer === undefined
        ? markup`<p>${text}</p>`
        : markup`<p><b>Q</b> ${text}</p><p><b>A</b> ${answer}</p>`
    );
    return topic ? markup`<aside><h3>Side topic: ${topic}</h3>${lines}</aside>` : lines;
  });
}
