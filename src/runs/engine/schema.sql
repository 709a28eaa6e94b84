CREATE TABLE runs (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  goal TEXT NOT NULL,
  lane TEXT NOT NULL,
  worktree TEXT NOT NULL,
  request_hash TEXT,
  -- The client that last gave it tasks or a scope.
  session TEXT,
  always_approve INTEGER NOT NULL,
  max_retries INTEGER NOT NULL,
  -- Why it waits for a person, or NULL if it does not.
  awaiting TEXT,
  start_tree TEXT,
  end_tree TEXT,
  outcome TEXT,
  cancelled INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  -- When it was last worked on.
  touched_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX open_runs ON runs (seq) WHERE outcome IS NULL;

-- Kept apart from `runs`, whose row is read on every call.
CREATE TABLE run_details (
  run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  checks TEXT NOT NULL,
  proposed_checks TEXT,
  -- Files that also changed before the run began or after it first ended.
  mixed_files TEXT NOT NULL
) STRICT;

CREATE TABLE tasks (
  position INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  id TEXT NOT NULL,
  spec TEXT NOT NULL,
  spec_hash TEXT NOT NULL,
  wave INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  -- How many of its dependencies are not completed.
  waiting INTEGER NOT NULL,
  -- Whether it was handed out, and so holds its paths.
  dispatched INTEGER NOT NULL DEFAULT 0,
  status TEXT NOT NULL DEFAULT 'pending',
  proof TEXT,
  -- Whether a person has opened its gate for this attempt.
  gate_open INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  agent_id TEXT,
  session TEXT,
  pid INTEGER,
  lease_until INTEGER,
  started_at INTEGER,
  ended_at INTEGER,
  result TEXT,
  error TEXT,
  -- For a reusable result, the tree it was finished on.
  tree TEXT,
  UNIQUE (id, run)
) STRICT;
CREATE INDEX tasks_by_status ON tasks (run, status, dispatched, waiting, wave);
CREATE INDEX unfinished_tasks ON tasks (run, wave) WHERE status <> 'completed';
CREATE INDEX reusable_tasks ON tasks (spec_hash) WHERE tree IS NOT NULL;

CREATE TABLE task_edges (
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  upstream TEXT NOT NULL,
  task TEXT NOT NULL,
  PRIMARY KEY (run, upstream, task)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
  seq INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  task TEXT NOT NULL,
  status TEXT NOT NULL,
  started_at INTEGER,
  ended_at INTEGER NOT NULL,
  error TEXT,
  lesson TEXT,
  deviation TEXT,
  usage TEXT
) STRICT;
CREATE INDEX attempts_by_task ON attempts (run, task);

CREATE TABLE scopes (
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  version INTEGER NOT NULL,
  body TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (run, version)
) STRICT;

-- `subject` is a scope's version, a gated task's id, or the names of changed checks.
CREATE TABLE approvals (
  seq INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  source TEXT NOT NULL,
  approved_at INTEGER NOT NULL
) STRICT;
CREATE INDEX approvals_by_subject ON approvals (run, kind, subject);

CREATE TABLE evidence (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run TEXT REFERENCES runs (id) ON DELETE CASCADE,
  task TEXT,
  worktree TEXT NOT NULL,
  name TEXT NOT NULL,
  definition TEXT NOT NULL,
  -- The tree as the check began and as it ended.
  tree TEXT NOT NULL,
  tree_after TEXT NOT NULL,
  exit_code INTEGER NOT NULL,
  timed_out INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL,
  output TEXT NOT NULL,
  ended_at INTEGER NOT NULL
) STRICT;
CREATE INDEX evidence_by_check ON evidence (worktree, name);
CREATE INDEX evidence_by_run ON evidence (run);

-- A tree's listing is split into parts, so that near-identical trees share almost all of it.
CREATE TABLE trees (hash TEXT PRIMARY KEY, parts TEXT NOT NULL) STRICT;
CREATE TABLE tree_parts (hash TEXT PRIMARY KEY, entries TEXT NOT NULL) STRICT;

CREATE TABLE notes (
  seq INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  task TEXT,
  topic TEXT,
  text TEXT NOT NULL,
  answer TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notes_by_task ON notes (run, task);

CREATE TABLE agents (
  id TEXT PRIMARY KEY,
  type TEXT NOT NULL,
  role TEXT NOT NULL,
  capabilities TEXT NOT NULL,
  status TEXT NOT NULL,
  session TEXT,
  completed INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL
) STRICT;
