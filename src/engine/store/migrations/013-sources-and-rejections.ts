export const sourcesAndRejections: string = `
-- The files that a dataset was imported from, by their real paths. No export may replace one.
CREATE TABLE source_files (
  path TEXT NOT NULL,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  PRIMARY KEY (path, dataset_id)
) STRICT, WITHOUT ROWID;

-- SHA-256 of the file that its boxes were made on, from when it was first found at the right size.
ALTER TABLE images ADD COLUMN hash TEXT;

-- Values that a correction once had here, which a colleague's copy must not bring back.
CREATE TABLE rejected_corrections (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  field TEXT NOT NULL CHECK (field IN ('truth', 'expression', 'excluded')),
  value TEXT NOT NULL, -- JSON
  PRIMARY KEY (sample_id, field, value)
) STRICT, WITHOUT ROWID;
`
