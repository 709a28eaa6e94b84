import type { EngineContext } from "../../../core/engine/context.ts";
import { records } from "../../../core/engine/records.ts";
import type { Store } from "../../../core/engine/store.ts";
import { findRun, findTask } from "../rows.ts";

/** A remark, or a question with its answer, on a task or on a whole run. */
export interface Note {
  task?: string;
  /** A side thread. Notes without one are the trunk. */
  topic?: string;
  text: string;
  answer?: string;
  createdAt: number;
}

/** A note to add. */
export interface NoteRequest extends Pick<Note, "topic" | "text" | "answer"> {
  run?: string;
  taskId?: string;
}

/** Attaches a note. The same text again gives the earlier note its answer instead. */
export function addNote(context: EngineContext, { taskId, topic, text, answer, run }: NoteRequest) {
  const { store } = context;
  const { id } = taskId ? findTask(store, taskId, run, context.root).run : findRun(context, run);
  const note = [id, taskId ?? null, topic ?? null, text, answer ?? null];
  store.write(() => {
    const { changes } = store.run(
      `UPDATE notes SET answer = coalesce(?5, answer) WHERE run = ?1 AND task IS ?2 AND topic IS ?3
       AND text = ?4 AND (answer IS NULL OR ?5 IS NULL OR answer = ?5)`,
      ...note,
    );
    if (changes > 0) return;
    store.run(
      "INSERT INTO notes (run, task, topic, text, answer, created_at) VALUES (?, ?, ?, ?, ?, ?)",
      ...[...note, Date.now()],
    );
  });
  return { run: id, taskId, topic };
}

/** A run's notes, oldest first: all of them, or one task's together with the run's own. */
export function notesOf(store: Store, run: string, task?: string): Note[] {
  return records<Note>(
    store,
    `SELECT task, topic, text, answer, created_at FROM notes
     WHERE run = ?1 AND (?2 IS NULL OR task IS NULL OR task = ?2) ORDER BY seq`,
    run,
    task ?? null,
  );
}
