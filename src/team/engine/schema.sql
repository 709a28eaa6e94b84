-- Shared memories that may have changed since their head was worked out.
CREATE TABLE shared_touched (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TRIGGER shared_added AFTER INSERT ON memories WHEN NEW.shared BEGIN
  INSERT INTO shared_touched VALUES (NEW.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER shared_changed AFTER UPDATE ON memories WHEN OLD.shared OR NEW.shared BEGIN
  INSERT INTO shared_touched VALUES (NEW.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER shared_forgotten AFTER DELETE ON memories WHEN OLD.shared BEGIN
  INSERT INTO shared_touched VALUES (OLD.id) ON CONFLICT DO NOTHING;
END;

-- The latest version of each memory that was ever shared. It outlives the memory.
CREATE TABLE shared_heads (
  id TEXT PRIMARY KEY,
  version TEXT NOT NULL,
  -- JSON: earlier versions, newest first.
  ancestors TEXT NOT NULL,
  -- Whether it was first shared from here.
  mine INTEGER NOT NULL,
  -- Whether it was forgotten or unshared here, so that it must not come back.
  detached INTEGER NOT NULL,
  -- The version that the server was last seen to hold.
  remote TEXT,
  unsent INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX shared_unsent ON shared_heads (id) WHERE unsent;

-- The bases of three-way merges. They hold hashes, so that a forgotten text is really gone.
CREATE TABLE shared_versions (
  id TEXT NOT NULL,
  version TEXT NOT NULL,
  -- JSON: a hash of each field. NULL for a deletion.
  fields TEXT,
  PRIMARY KEY (id, version)
) STRICT, WITHOUT ROWID;

-- How another member's skill or episode fared there. A voucher is a server or a signing key.
CREATE TABLE shared_facts (
  memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
  facts TEXT NOT NULL,
  voucher TEXT
) STRICT;

CREATE TABLE shared_approvals (
  id TEXT NOT NULL,
  voucher TEXT NOT NULL,
  author TEXT,
  -- JSON. NULL once it is withdrawn.
  approval TEXT,
  PRIMARY KEY (id, voucher)
) STRICT, WITHOUT ROWID;
CREATE INDEX shared_approvals_by_tree ON shared_approvals (approval ->> 'tree');

-- The server that this project syncs with, and how far it has read that server's changes.
CREATE TABLE shared_link (
  only INTEGER PRIMARY KEY CHECK (only = 1),
  team TEXT NOT NULL,
  epoch TEXT NOT NULL,
  cursor INTEGER NOT NULL
) STRICT;
