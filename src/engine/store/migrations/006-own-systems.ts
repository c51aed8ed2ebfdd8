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

type Box = Record<'x1' | 'y1' | 'x2' | 'y2', number>

const area = ({ x1, y1, x2, y2 }: Box): number => Math.max(0, x2 - x1) * Math.max(0, y2 - y1)

function sharedArea(a: Box, b: Box): number {
  return area({
    x1: Math.max(a.x1, b.x1),
    y1: Math.max(a.y1, b.y1),
    x2: Math.min(a.x2, b.x2),
    y2: Math.min(a.y2, b.y2),
  })
}

function iou(a: Box, b: Box): number {
  const shared = sharedArea(a, b)
  return shared > 0 ? shared / (area(a) + area(b) - shared) : 0
}

/** The kinds of miss as this format defined them. No answer was a point yet. */
function missOf(prediction: Box[], truth: Box[], labelled: Box[]): string {
  const overlap = (box: Box): number => Math.max(0, ...truth.map((target) => iou(box, target)))
  const [box] = prediction.toSorted((a, b) => overlap(a) - overlap(b))
  if (!box || area(box) === 0 || (prediction.length < truth.length && overlap(box) > 0.5)) return 'no-box'
  if (labelled.some((other) => iou(box, other) > 0.5 && truth.every((target) => iou(other, target) < 0.98)))
    return 'other-object'
  const [target] = truth.toSorted((a, b) => iou(box, b) - iou(box, a))
  if (!target) return 'elsewhere'
  if (sharedArea(box, target) / area(box) >= 0.8) return 'part'
  if (sharedArea(box, target) / area(target) >= 0.8) return 'too-large'
  return iou(box, target) > 0.1 ? 'shifted' : 'elsewhere'
}

const SET_MISSES = `
UPDATE results SET miss = miss_006(prediction, truth, (
  SELECT json_group_array(json(truth)) FROM samples AS other WHERE other.image_id = samples.image_id AND truth IS NOT NULL
)) FROM samples WHERE samples.id = sample_id AND correct = 0`

export function ownSystems(db: Database): void {
  // These name the column that is replaced, and would fire for every row.
  const triggers = db
    .prepare<[], { name: string; sql: string }>(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'results'",
    )
    .all()
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`)
  db.exec(COLUMNS)
  db.function('miss_006', (prediction, truth, labelled) =>
    missOf(JSON.parse(prediction), JSON.parse(truth), JSON.parse(labelled).flat()),
  )
  db.exec(SET_MISSES)
  for (const { sql } of triggers) db.exec(sql)
}
