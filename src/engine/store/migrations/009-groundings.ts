export const groundings: string = `
-- Queries grounded outside any run.
CREATE TABLE groundings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  picture TEXT NOT NULL, -- its copy's name in dropped/
  name TEXT NOT NULL,
  settings TEXT NOT NULL,
  trace TEXT NOT NULL,
  sample_id INTEGER REFERENCES samples ON DELETE SET NULL,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;
CREATE INDEX groundings_by_sample ON groundings (sample_id);
`
