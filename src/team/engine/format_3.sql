-- Approved invariants that were pulled before approval let them into briefs.
INSERT INTO memory_approvals SELECT seq, digest, trust = 'untrusted' FROM memories JOIN shared_heads USING (id)
  WHERE type = 'invariant' AND origin = 'team, approved' AND version = remote;
UPDATE memories SET trust = 'trial' WHERE seq IN (SELECT memory FROM memory_approvals WHERE was_untrusted);
-- The search index knows each memory's trust, and is built again when it finds another mark.
UPDATE memory_marks SET value = 'approved' WHERE key = 'analyser' AND EXISTS (SELECT 1 FROM memory_approvals);
