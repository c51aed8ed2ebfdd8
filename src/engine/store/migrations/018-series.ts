export const series = `
CREATE TABLE series (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  source TEXT NOT NULL, -- JSON: the folder and how it was read, for the checkpoints that come later
  trash_id INTEGER REFERENCES trash
) STRICT;
ALTER TABLE runs ADD COLUMN series_id INTEGER REFERENCES series ON DELETE SET NULL;
ALTER TABLE runs ADD COLUMN step INTEGER;

-- A check cannot be changed, so its column is replaced.
ALTER TABLE trash RENAME COLUMN kind TO earlier_kind;
ALTER TABLE trash ADD COLUMN kind TEXT NOT NULL DEFAULT 'run' CHECK (kind IN ('run', 'series', 'dataset', 'set', 'import'));
UPDATE trash SET kind = earlier_kind;
ALTER TABLE trash DROP COLUMN earlier_kind;
`
