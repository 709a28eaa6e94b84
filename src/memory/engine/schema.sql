CREATE TABLE memories (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  content TEXT NOT NULL,
  -- A hash of the content, by which duplicates are found.
  digest TEXT NOT NULL,
  metadata TEXT,
  agent TEXT,
  author TEXT,
  origin TEXT NOT NULL,
  trust TEXT NOT NULL CHECK (trust IN ('trusted', 'trial', 'untrusted')),
  shared INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  -- Why it left search and briefs. NULL while it is in use.
  retired TEXT
) STRICT;
CREATE INDEX memories_by_digest ON memories (digest);
CREATE INDEX memories_for_briefs ON memories (type) WHERE retired IS NULL AND trust != 'untrusted';

CREATE TABLE memory_citations (
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  position INTEGER NOT NULL,
  path TEXT NOT NULL,
  -- JSON: what is cited in that file, and hashes of how it looked.
  citation TEXT NOT NULL,
  PRIMARY KEY (memory, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_citations_by_path ON memory_citations (path);

-- Which memory went into which task's brief, and how that task last ended.
CREATE TABLE memory_uses (
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  run TEXT NOT NULL,
  task TEXT NOT NULL,
  outcome TEXT CHECK (outcome IN ('verified', 'reported', 'failed')),
  at INTEGER NOT NULL,
  UNIQUE (memory, run, task)
) STRICT;
CREATE INDEX memory_uses_by_task ON memory_uses (run, task);

CREATE TABLE memory_episodes (
  run TEXT PRIMARY KEY,
  memory INTEGER NOT NULL UNIQUE REFERENCES memories ON DELETE CASCADE,
  outcome TEXT NOT NULL,
  -- JSON: the whole episode. The memory holds its summary.
  episode TEXT NOT NULL
) STRICT;

-- Small facts about the store: which analyser built the index, and what was already imported.
CREATE TABLE memory_marks (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- The rest is derived from the memories in use, and rebuilt when the analyser changes.
CREATE TABLE memory_terms (
  memory INTEGER PRIMARY KEY,
  posting INTEGER NOT NULL,
  size INTEGER NOT NULL,
  -- In the order of the text, with a space before and after each.
  terms TEXT NOT NULL
) STRICT;
CREATE TABLE memory_totals (
  type TEXT PRIMARY KEY,
  memories INTEGER NOT NULL,
  terms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE VIRTUAL TABLE memory_index USING fts5(
  tokens, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_'"
);
INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1);
