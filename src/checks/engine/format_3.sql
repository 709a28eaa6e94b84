-- Digests of the environment that the check ran in, and of the base that its tests were compared
-- with. Older evidence has neither, and is not reused.
ALTER TABLE evidence ADD COLUMN environment TEXT;
ALTER TABLE evidence ADD COLUMN base TEXT;
-- If only some tests ran: why, and what was left out, as JSON.
ALTER TABLE evidence ADD COLUMN part TEXT;
-- The files that have changed since, and that the check does not read, as JSON.
ALTER TABLE evidence ADD COLUMN unread TEXT NOT NULL DEFAULT '[]';
