export const shards: string = `
-- A run that is one part of a larger one. It knows the whole, so that a merge can name what is missing.
CREATE TABLE shards (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  number INTEGER NOT NULL, -- from 1
  count INTEGER NOT NULL,
  whole TEXT NOT NULL -- the sorted source ids of all shards' samples
) STRICT;

-- What each part has added to a merged run's spending and time, so that merging it again adds only what is new.
CREATE TABLE merged_parts (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  part TEXT NOT NULL,
  totals TEXT NOT NULL,
  PRIMARY KEY (run_id, part)
) STRICT;
`
