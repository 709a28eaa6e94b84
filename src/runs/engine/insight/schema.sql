CREATE TABLE insights (
  run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  form TEXT NOT NULL,
  -- Validated answers, by item.
  answers TEXT NOT NULL DEFAULT '{}'
) STRICT;
