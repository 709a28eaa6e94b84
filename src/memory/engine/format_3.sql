-- Work that was done outside any run. The memory holds its summary.
CREATE TABLE memory_work (
  memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
  conversation TEXT NOT NULL,
  -- JSON: what the summary was made from, so that a later turn can add to it.
  work TEXT NOT NULL
) STRICT;
CREATE INDEX memory_work_by_conversation ON memory_work (conversation);

-- Invariants that the admin of the project's team approved, as long as their text has this digest.
CREATE TABLE memory_approvals (
  memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
  digest TEXT NOT NULL,
  -- Whether it was untrusted until then, and so is again if the approval ends.
  was_untrusted INTEGER NOT NULL
) STRICT;
