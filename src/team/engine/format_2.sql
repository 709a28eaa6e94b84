-- How each server or signing key last said that a memory stands. No merge changes this.
CREATE TABLE shared_standings (
  id TEXT NOT NULL,
  voucher TEXT NOT NULL,
  version TEXT NOT NULL,
  -- JSON: the earlier versions that this voucher named or gave, newest first.
  ancestors TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  -- JSON.
  standing TEXT NOT NULL,
  PRIMARY KEY (id, voucher)
) STRICT, WITHOUT ROWID;

INSERT INTO shared_standings
  SELECT id, word_of, version, ancestors, updated_at, json_patch('{}', json_object(
    'inUse', json(iif(retired IS NULL, 'true', 'false')),
    'citations', json(iif(retired IS NULL, nullif((
      SELECT json_group_array(json(citation)) FROM memory_citations WHERE memory = seq), '[]'), NULL)),
    'proven', json(iif(retired IS NULL AND type IN ('lesson', 'pattern'), facts -> 'proven', NULL)),
    'outcome', iif(type = 'episode', facts ->> 'outcome', NULL)))
  FROM (
    SELECT *, coalesce(voucher, iif(version = remote, (SELECT team FROM shared_link), NULL)) AS word_of
    FROM memories JOIN shared_heads USING (id) LEFT JOIN shared_facts ON memory = seq WHERE shared)
  WHERE word_of IS NOT NULL;
ALTER TABLE shared_facts DROP COLUMN voucher;

CREATE TRIGGER shared_held AFTER INSERT ON memory_holds BEGIN
  UPDATE memory_holds SET version = (SELECT version FROM shared_heads WHERE id = NEW.id)
    WHERE id = NEW.id;
END;
