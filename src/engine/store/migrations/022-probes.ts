export const probes = `
ALTER TABLE datasets ADD COLUMN derived_from INTEGER REFERENCES datasets ON DELETE CASCADE;
ALTER TABLE datasets ADD COLUMN derivation TEXT; -- a hash of its samples, by which runs share it
ALTER TABLE images ADD COLUMN derived_from INTEGER;
ALTER TABLE images ADD COLUMN transform TEXT; -- JSON; the path is then its source's
CREATE INDEX images_by_source ON images (derived_from) WHERE derived_from IS NOT NULL;
CREATE TRIGGER follow_source_image AFTER UPDATE OF path ON images BEGIN
  UPDATE images SET path = new.path WHERE derived_from = new.id;
END;

CREATE TABLE derived_samples (
  sample_id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
  source_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  expression TEXT NOT NULL, -- this and the next are the source's, as they were
  truth TEXT NOT NULL,
  baselines TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX derived_samples_by_source ON derived_samples (source_id);

CREATE TABLE probes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  name TEXT NOT NULL,
  seed INTEGER NOT NULL,
  drawn INTEGER NOT NULL,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  skipped TEXT NOT NULL, -- JSON: pairs of a sample and its reason
  paraphraser TEXT,
  asked INTEGER NOT NULL, -- rises with each request for it
  UNIQUE (source_id, dataset_id)
) STRICT;
ALTER TABLE runs ADD COLUMN probe_id INTEGER REFERENCES probes ON DELETE CASCADE;

CREATE TABLE paraphrases (
  model TEXT NOT NULL,
  expression TEXT NOT NULL,
  paraphrase TEXT NOT NULL, -- empty where the reply held none
  PRIMARY KEY (model, expression)
) STRICT, WITHOUT ROWID;
`
