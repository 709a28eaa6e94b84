-- How each run ended. It outlives the episode, so that forgetting a failure does not undo it.
CREATE TABLE memory_outcomes (
  run TEXT PRIMARY KEY,
  -- The id of the memory that sums the run up, or did.
  id TEXT NOT NULL,
  outcome TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_outcomes_by_id ON memory_outcomes (id);
INSERT INTO memory_outcomes SELECT run, id, outcome FROM memory_episodes JOIN memories ON seq = memory;
CREATE TRIGGER memory_episode_saved AFTER INSERT ON memory_episodes BEGIN
  INSERT OR REPLACE INTO memory_outcomes
    SELECT NEW.run, id, NEW.outcome FROM memories WHERE seq = NEW.memory;
END;

-- How a memory stood on the user's own word, before an import changed it.
CREATE TABLE memory_holds (
  id TEXT PRIMARY KEY,
  -- JSON.
  standing TEXT NOT NULL,
  -- The version that it then had in a team.
  version TEXT
) STRICT, WITHOUT ROWID;
