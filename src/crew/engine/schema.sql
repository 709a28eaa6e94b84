-- A run that a crew has worked on. Its tasks, attempts and evidence are the run's own.
CREATE TABLE crews (
  run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  -- The commit that its branch grows from.
  base TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  -- NULL while a supervisor runs, and after one was killed.
  ended_at INTEGER,
  -- Why it ended with work left, if it did.
  reason TEXT
) STRICT;
