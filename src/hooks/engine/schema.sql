-- What the hooks know of a conversation in a harness. Most conversations never get a row.
CREATE TABLE conversations (
  id TEXT PRIMARY KEY,
  -- The run that it works on, and a waiting one that it only looked at.
  run TEXT REFERENCES runs (id) ON DELETE CASCADE,
  viewed TEXT REFERENCES runs (id) ON DELETE SET NULL,
  worker INTEGER NOT NULL,
  -- Whether its briefing waits for its next prompt.
  unbriefed INTEGER NOT NULL,
  -- 'armed' from /grind or /graph, 'paused' while it waits for the user, else NULL.
  loop TEXT,
  -- Stops refused since the user last spoke, and how many of the latest changed nothing.
  holds INTEGER NOT NULL,
  stalls INTEGER NOT NULL,
  progress TEXT,
  approved_turn TEXT,
  updated_at INTEGER NOT NULL
) STRICT;
