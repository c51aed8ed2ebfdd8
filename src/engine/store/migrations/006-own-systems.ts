import type { Database } from 'better-sqlite3'

/** The arrows share one parse of the trace, where a path given to json_each would parse it again. */
const INDEX_TRACE = `
INSERT INTO trace_words (rowid, text)
SELECT (new.run_id << 32) + new.sample_id, group_concat(text, ' ') FROM (
  SELECT new.trace ->> 'caption' AS text
  UNION SELECT new.trace ->> '$.error.message'
  UNION SELECT new.trace ->> '$.selection.explanation'
  UNION SELECT value FROM json_each(new.trace -> '$.concepts')
  UNION SELECT value FROM json_each(new.trace -> '$.selection.steps')
  UNION SELECT value ->> 'description' FROM json_each(new.trace -> '$.candidates')
  UNION SELECT value ->> 'text' FROM json_each(new.trace -> '$.notes')
  UNION SELECT value ->> 'text' FROM json_each(new.trace -> '$.steps')
  UNION SELECT concat_ws(' ', value ->> 'thinking', value ->> 'reply') FROM json_each(new.trace -> '$.calls')
);`

const COLUMNS = `
ALTER TABLE samples ADD COLUMN fields TEXT; -- what its row held beyond the known fields, as JSON
ALTER TABLE results ADD COLUMN miss TEXT; -- this and the next are null unless the result is wrong
ALTER TABLE results ADD COLUMN lost_at TEXT;
ALTER TABLE results ADD COLUMN score REAL;
ALTER TABLE results ADD COLUMN fields TEXT; -- those of the trace's further fields that can be filtered by

-- A column's CHECK cannot be changed, so another column takes its place.
ALTER TABLE results ADD COLUMN any_outcome TEXT NOT NULL DEFAULT 'pending';
UPDATE results SET any_outcome = outcome, lost_at = CASE
  WHEN blame = 'no-concepts' THEN 'concepts'
  WHEN blame IN ('not-detected', 'loose-box') THEN 'detect'
  WHEN blame IN ('too-small', 'suppressed') THEN 'filter'
  WHEN blame IS NOT NULL THEN 'answer' END;
ALTER TABLE results DROP COLUMN outcome;
ALTER TABLE results RENAME COLUMN any_outcome TO outcome;

UPDATE results SET outcome = 'no-answer' WHERE outcome = 'unreadable'
  AND NOT EXISTS (SELECT 1 FROM traces WHERE run_id = results.run_id AND sample_id = results.sample_id);
UPDATE results SET blame = outcome WHERE blame = 'unreadable' AND outcome IN ('no-answer', 'rejected');

DROP TRIGGER index_trace_insert;
DROP TRIGGER index_trace_update;
CREATE TRIGGER index_trace_insert AFTER INSERT ON traces BEGIN ${INDEX_TRACE} END;
CREATE TRIGGER index_trace_update AFTER UPDATE ON traces BEGIN
  DELETE FROM trace_words WHERE rowid = (new.run_id << 32) + new.sample_id;
  ${INDEX_TRACE}
END;
`

export function ownSystems(db: Database, refreshMisses: (db: Database, imageIds: number[]) => void): void {
  // These name the column that is replaced, and would fire for every row.
  const triggers = db
    .prepare<[], { name: string; sql: string }>(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'results'",
    )
    .all()
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`)
  db.exec(COLUMNS)
  refreshMisses(db, db.prepare<[], number>('SELECT id FROM images').pluck().all())
  for (const { sql } of triggers) db.exec(sql)
}
