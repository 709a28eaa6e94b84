import audit from "../../audit/engine/schema.sql" with { type: "text" };
import checks2 from "../../checks/engine/format_2.sql" with { type: "text" };
import checks3 from "../../checks/engine/format_3.sql" with { type: "text" };
import insight from "../../runs/engine/insight/schema.sql" with { type: "text" };
import memory from "../../memory/engine/schema.sql" with { type: "text" };
import memory2 from "../../memory/engine/format_2.sql" with { type: "text" };
import memory3 from "../../memory/engine/format_3.sql" with { type: "text" };
import runs from "../../runs/engine/schema.sql" with { type: "text" };
import runs3 from "../../runs/engine/format_3.sql" with { type: "text" };
import crew from "../../crew/engine/schema.sql" with { type: "text" };
import hooks from "../../hooks/engine/schema.sql" with { type: "text" };
import sharing from "../../team/engine/schema.sql" with { type: "text" };
import sharing2 from "../../team/engine/format_2.sql" with { type: "text" };
import sharing3 from "../../team/engine/format_3.sql" with { type: "text" };

/**
 * Entry `n` takes `state.db` from format `n` to `n + 1`. A released entry never changes: add
 * another, and a sample of the new format to the tests.
 */
export const MIGRATIONS: readonly string[] = [
  [runs, crew, hooks, insight, memory, sharing, audit].join("\n"),
  [checks2, memory2, sharing2].join("\n"),
  [checks3, runs3, memory3, sharing3].join("\n"),
];
