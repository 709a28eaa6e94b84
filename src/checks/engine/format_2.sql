-- With a `base`, `entries` holds only how the part differs from that one.
ALTER TABLE tree_parts ADD COLUMN base TEXT;
ALTER TABLE trees ADD COLUMN kind TEXT NOT NULL DEFAULT 'files';

-- Three more trees: the inputs as the check ended, what it wrote by itself, and the files that were
-- changed and restored while it ran.
ALTER TABLE evidence ADD COLUMN inputs TEXT;
ALTER TABLE evidence ADD COLUMN wrote TEXT;
ALTER TABLE evidence ADD COLUMN restored TEXT;

-- The inputs of each worktree at its last snapshot.
CREATE TABLE worktree_inputs (worktree TEXT PRIMARY KEY, inputs TEXT NOT NULL) STRICT;

-- What the check's tests showed beside the base's, as JSON. Evidence of format 1 has none.
ALTER TABLE evidence ADD COLUMN tests TEXT;
ALTER TABLE evidence ADD COLUMN log TEXT;

-- What the latest checks of a worktree found that only a person can settle.
CREATE TABLE waiting_tests (
  worktree TEXT NOT NULL,
  key TEXT NOT NULL,
  check_name TEXT NOT NULL,
  run TEXT REFERENCES runs (id) ON DELETE CASCADE,
  task TEXT,
  kind TEXT NOT NULL,
  finding TEXT NOT NULL,
  passed_over INTEGER NOT NULL,
  PRIMARY KEY (worktree, key)
) STRICT;

-- A person's yes holds for the whole project, for as long as the finding's key stays the same.
CREATE TABLE accepted_tests (
  key TEXT PRIMARY KEY,
  check_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  source TEXT NOT NULL,
  accepted_at INTEGER NOT NULL
) STRICT;
