-- JSON: whose each change is in the tree that the run ended with. The journal does not last.
ALTER TABLE run_details ADD COLUMN authors TEXT;
-- The worktree that a crew made for it, in which all that changes is the workers'.
ALTER TABLE run_details ADD COLUMN crew_worktree TEXT;
