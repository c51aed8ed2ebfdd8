/** Boxes are JSON lists of named corners. AUTOINCREMENT keeps a deleted row's id from naming another row later. */
export const datasetsAndRuns: string = `
CREATE TABLE datasets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  fingerprint TEXT NOT NULL DEFAULT '',
  folder TEXT, -- set when its pictures are a folder opened for annotation
  warnings TEXT NOT NULL DEFAULT '{}', -- what the last import and image check found
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

CREATE TABLE images (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  name TEXT NOT NULL,
  path TEXT, -- absolute; null while the file is missing
  width REAL,
  height REAL,
  UNIQUE (dataset_id, name)
) STRICT;

CREATE TABLE samples (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- rises in import order
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  source_id TEXT NOT NULL,
  image_id INTEGER NOT NULL REFERENCES images,
  expression TEXT NOT NULL,
  truth TEXT, -- null when unlabelled
  split TEXT,
  category TEXT,
  origin TEXT, -- 'drawn' or 'model-proposed' for a sample written in the app; null when imported
  UNIQUE (dataset_id, source_id)
) STRICT;
CREATE INDEX samples_by_image ON samples (image_id);
CREATE INDEX samples_by_dataset ON samples (dataset_id);

CREATE TABLE segmentations (
  sample_id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
  segmentation TEXT NOT NULL
) STRICT;

-- People's changes lie over the source labels. A null column leaves the source as it is.
CREATE TABLE corrections (
  sample_id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
  truth TEXT,
  origin TEXT, -- of the corrected truth: 'drawn' or 'model-proposed'
  expression TEXT,
  excluded INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  dataset_fingerprint TEXT NOT NULL,
  settings TEXT, -- null for another system's predictions
  parent_id INTEGER REFERENCES runs ON DELETE SET NULL,
  warnings TEXT NOT NULL DEFAULT '[]', -- what the servers gave cause for
  pause_reason TEXT,
  pause_requested INTEGER NOT NULL DEFAULT 0,
  elapsed_ms REAL NOT NULL DEFAULT 0,
  total INTEGER NOT NULL DEFAULT 0, -- triggers keep these five, so that polling a live run reads one row
  finished INTEGER NOT NULL DEFAULT 0,
  errors INTEGER NOT NULL DEFAULT 0,
  scored INTEGER NOT NULL DEFAULT 0,
  correct INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

-- The queue, and the light rows that grids and reports read. Scores are against the source label, at IoU above 0.5.
CREATE TABLE results (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  sample_id INTEGER NOT NULL REFERENCES samples,
  outcome TEXT NOT NULL DEFAULT 'pending' CHECK (outcome IN ('pending', 'chosen', 'rejected', 'unreadable', 'no-candidates', 'error')),
  prediction TEXT NOT NULL DEFAULT '[]',
  iou REAL, -- this and the next three are null while pending or unlabelled
  correct INTEGER,
  blame TEXT,
  recalled INTEGER, -- also null for a method without candidates
  largest_iou REAL, -- had the largest candidate been chosen
  mask_iou REAL, -- null unless the run makes masks and the sample has a true one
  candidates INTEGER NOT NULL DEFAULT 0,
  steps INTEGER, -- reasoning steps; null when no selector was asked
  prompt_tokens INTEGER NOT NULL DEFAULT 0, -- these three count cached calls too
  completion_tokens INTEGER NOT NULL DEFAULT 0,
  duration_ms REAL NOT NULL DEFAULT 0,
  usage TEXT NOT NULL DEFAULT '{}', -- calls and tokens by role
  PRIMARY KEY (run_id, sample_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX results_by_sample ON results (sample_id);

CREATE TRIGGER count_new_result AFTER INSERT ON results BEGIN
  UPDATE runs SET total = total + 1, finished = finished + (new.outcome <> 'pending'), errors = errors + (new.outcome = 'error'),
    scored = scored + (new.correct IS NOT NULL), correct = correct + (new.correct IS 1)
  WHERE id = new.run_id;
END;
CREATE TRIGGER count_changed_result AFTER UPDATE ON results BEGIN
  UPDATE runs SET
    finished = finished + (new.outcome <> 'pending') - (old.outcome <> 'pending'),
    errors = errors + (new.outcome = 'error') - (old.outcome = 'error'),
    scored = scored + (new.correct IS NOT NULL) - (old.correct IS NOT NULL),
    correct = correct + (new.correct IS 1) - (old.correct IS 1)
  WHERE id = new.run_id;
END;

-- What a run really asked of its models, and what the cache answered in their place.
CREATE TABLE spending (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  role TEXT NOT NULL,
  cached INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  prompt_tokens INTEGER NOT NULL,
  completion_tokens INTEGER NOT NULL,
  PRIMARY KEY (run_id, role, cached)
) STRICT, WITHOUT ROWID;

CREATE TABLE traces (
  run_id INTEGER NOT NULL,
  sample_id INTEGER NOT NULL,
  trace TEXT NOT NULL,
  PRIMARY KEY (run_id, sample_id),
  FOREIGN KEY (run_id, sample_id) REFERENCES results ON DELETE CASCADE
) STRICT;

CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- Every model call, once, under the hash of its content.
CREATE TABLE calls (key TEXT PRIMARY KEY, reply TEXT NOT NULL) STRICT;
`
