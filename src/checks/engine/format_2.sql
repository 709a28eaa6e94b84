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
