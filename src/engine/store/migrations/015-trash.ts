export const trash = `
CREATE TABLE trash (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL CHECK (kind IN ('run', 'dataset', 'set', 'import')),
  item_id INTEGER NOT NULL, -- for an import, its dataset
  name TEXT NOT NULL,
  last_run_id INTEGER NOT NULL, -- later runs never saw what an import replaced
  deleted_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

-- A deleted row stays in its table, so that migrations and new scores reach it.
ALTER TABLE runs ADD COLUMN trash_id INTEGER REFERENCES trash;
ALTER TABLE datasets ADD COLUMN trash_id INTEGER REFERENCES trash;
ALTER TABLE review_sets ADD COLUMN trash_id INTEGER REFERENCES trash;
ALTER TABLE views ADD COLUMN trash_id INTEGER REFERENCES trash;

-- What an import changed or removed, as JSON. A sample that it added has no state.
CREATE TABLE earlier_samples (
  trash_id INTEGER NOT NULL REFERENCES trash ON DELETE CASCADE,
  source_id TEXT NOT NULL,
  state TEXT,
  PRIMARY KEY (trash_id, source_id)
) STRICT;

ALTER TABLE datasets ADD COLUMN imports INTEGER NOT NULL DEFAULT 0; -- each calls for a snapshot

CREATE TRIGGER count_removed_result AFTER DELETE ON results BEGIN
  UPDATE runs SET total = total - 1, finished = finished - (old.outcome <> 'pending'),
    errors = errors - (old.outcome = 'error'), scored = scored - (old.correct IS NOT NULL), correct = correct - (old.correct IS 1),
    scored_tokens = scored_tokens - iif(old.iou IS NULL, 0, old.prompt_tokens + old.completion_tokens),
    scored_model_ms = scored_model_ms - iif(old.iou IS NULL, 0, old.duration_ms)
  WHERE id = old.run_id;
END;

-- Another person's correction, where this workspace has a different one.
CREATE TABLE correction_conflicts (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  field TEXT NOT NULL CHECK (field IN ('truth', 'expression')),
  value TEXT NOT NULL, -- JSON
  origin TEXT,
  PRIMARY KEY (sample_id, field, value)
) STRICT, WITHOUT ROWID;

-- The first box of a sample that was imported without one is its label, and no correction.
ALTER TABLE samples ADD COLUMN labelled_here INTEGER NOT NULL DEFAULT 0;
CREATE TABLE stale_scores (sample_id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE) STRICT;
INSERT INTO stale_scores SELECT sample_id FROM corrections JOIN samples ON id = sample_id
WHERE samples.truth IS NULL AND corrections.truth IS NOT NULL;
UPDATE samples SET labelled_here = 1, (truth, origin) = (SELECT truth, origin FROM corrections WHERE sample_id = id)
WHERE id IN stale_scores;
UPDATE corrections SET truth = NULL, origin = NULL WHERE sample_id IN stale_scores;
DELETE FROM corrections WHERE truth IS NULL AND expression IS NULL AND NOT excluded;
`
