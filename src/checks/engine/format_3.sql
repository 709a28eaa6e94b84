-- A digest of the environment variables that the check ran with. Older evidence is never reused.
ALTER TABLE evidence ADD COLUMN environment TEXT;
-- What its tests were compared with.
ALTER TABLE evidence ADD COLUMN base TEXT;
-- For a run of some tests only, as JSON: what it left out, and the earlier result that it rests on.
ALTER TABLE evidence ADD COLUMN part TEXT;
