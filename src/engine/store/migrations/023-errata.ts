/** A check cannot be changed, so its table is made anew. */
const withAnyField = (table: string, more: string): string => `
ALTER TABLE ${table} RENAME TO earlier;
CREATE TABLE ${table} (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  field TEXT NOT NULL, -- of a correction, or 'verdict' for a whole one
  value TEXT NOT NULL, -- JSON
  ${more}
  PRIMARY KEY (sample_id, field, value)
) STRICT, WITHOUT ROWID;
INSERT INTO ${table} SELECT * FROM earlier;
DROP TABLE earlier;`

const logVerdicts = (event: string, row: string): string => `
CREATE TRIGGER log_verdicts_${event} AFTER ${event} ON verdicts BEGIN
  DELETE FROM changes WHERE kind = 'sample' AND id = ${row}.sample_id;
  INSERT INTO changes (kind, id) VALUES ('sample', ${row}.sample_id);
END;`

export const errata = `
ALTER TABLE corrections ADD COLUMN also TEXT; -- the boxes of other objects that fit the words too
${withAnyField('rejected_corrections', '')}
${withAnyField('correction_conflicts', 'origin TEXT,')}

-- What each reviewer said of a source label. The correction is what stands.
CREATE TABLE verdicts (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  author TEXT NOT NULL, -- a reviewer's key, or 'file:' and a name
  name TEXT NOT NULL, -- of the author, at the time
  verdict TEXT NOT NULL,
  correction TEXT NOT NULL, -- JSON
  reason TEXT NOT NULL,
  changed_at INTEGER NOT NULL,
  PRIMARY KEY (sample_id, author)
) STRICT, WITHOUT ROWID;
${logVerdicts('insert', 'new')}
${logVerdicts('update', 'new')}
${logVerdicts('delete', 'old')}

ALTER TABLE runs ADD COLUMN labels TEXT NOT NULL DEFAULT 'source'; -- those that it was asked from
ALTER TABLE results ADD COLUMN asked TEXT; -- its words, where they were not the source's
ALTER TABLE results ADD COLUMN corrected TEXT; -- JSON: its scores under corrected labels, where those may be others
CREATE INDEX corrected_results ON results (run_id, sample_id) WHERE corrected IS NOT NULL;
INSERT OR IGNORE INTO stale_scores SELECT sample_id FROM corrections;

-- An audit is a review set of suspects and a random draw.
ALTER TABLE review_sets ADD COLUMN other_runs TEXT NOT NULL DEFAULT '[]'; -- JSON: ids
ALTER TABLE review_members ADD COLUMN suspicion TEXT; -- JSON: its rank among the suspects, and why
`
