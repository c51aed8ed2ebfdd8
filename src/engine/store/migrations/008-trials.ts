export const trials: string = `
-- The name of the run whose results chose this run's samples.
ALTER TABLE runs ADD COLUMN chosen_by TEXT;

-- A run on a filtered part of another run's samples, and on a random control from the rest.
CREATE TABLE trials (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  base_id INTEGER REFERENCES runs ON DELETE SET NULL,
  filter TEXT NOT NULL,
  seed INTEGER NOT NULL,
  control INTEGER NOT NULL,
  filtered TEXT NOT NULL, -- these two list the ids of the samples that each part was drawn from
  rest TEXT NOT NULL
) STRICT;

-- What is already in a run's spending of a sample that will be tried again, so that its replay is no saving.
CREATE TABLE counted_calls (
  run_id INTEGER NOT NULL,
  sample_id INTEGER NOT NULL,
  usage TEXT NOT NULL,
  PRIMARY KEY (run_id, sample_id),
  FOREIGN KEY (run_id, sample_id) REFERENCES results ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- The hash of each picture as a run first saw it.
CREATE TABLE run_pictures (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  image_id INTEGER NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (run_id, image_id)
) STRICT, WITHOUT ROWID;
`
