import type { LabelSet } from '../../core/scoring/labels.ts'
import { correctedViews, labelsOf } from './connection.ts'
import { LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import { type Database, openDatabase, workspaceOf } from './database.ts'
import { SCORE_COLUMNS } from './scores.ts'
import { refreshStaleScores } from './stale-scores.ts'

// SQLite looks for a name among the temporary views first. So on a connection that has these, every query reads the
// corrected labels and their scores, without knowing it. `main.samples` is still the source, and a write to a view fails.

/** No view joins, since SQLite would then make a whole table of one on the right of a LEFT JOIN. */
function viewOf(db: Database, table: string, instead: (column: string, type: string) => string | undefined): string {
  const columns = db
    .prepare<[string], { name: string; type: string }>("SELECT name, type FROM pragma_table_info(?, 'main')")
    .all(table)
    .map(({ name, type }) => `${instead(name, type) ?? name} AS ${name}`)
  return `CREATE TEMP VIEW ${table} AS SELECT ${columns} FROM main.${table} AS own;`
}

const CORRECTED: Record<string, string> = {
  expression: LABEL.expression,
  truth: `iif(${LABEL.isExcluded}, NULL, ${LABEL.truth})`,
  origin: LABEL.origin,
}

function labelColumn(name: string): string | undefined {
  const corrected = `(SELECT ${CORRECTED[name]} FROM main.samples ${WITH_CORRECTIONS} WHERE samples.id = own.id)`
  return CORRECTED[name] && `iif(id IN (SELECT sample_id FROM corrections), ${corrected}, ${name})`
}

function scoreColumn(name: string, type: string): string | undefined {
  if (!SCORE_COLUMNS.some((column) => column === name)) return undefined
  return `iif(corrected IS NULL, ${name}, CAST(corrected ->> '${name}' AS ${type}))`
}

const NOW_SCORED = "((corrected ->> 'iou' IS NOT NULL) - (iou IS NOT NULL))"
const CHANGE_OF_SUM: Record<string, string> = {
  scored: NOW_SCORED,
  correct: "(corrected ->> 'correct' IS 1) - (correct IS 1)",
  scored_tokens: `${NOW_SCORED} * (prompt_tokens + completion_tokens)`,
  scored_model_ms: `${NOW_SCORED} * duration_ms`,
}

function sumColumn(name: string): string | undefined {
  const rejudged = 'main.results INDEXED BY corrected_results WHERE run_id = own.id AND corrected IS NOT NULL'
  return CHANGE_OF_SUM[name] && `${name} + (SELECT ifnull(sum(${CHANGE_OF_SUM[name]}), 0) FROM ${rejudged})`
}

const SEGMENTATIONS = `CREATE TEMP VIEW segmentations AS SELECT * FROM main.segmentations
  WHERE sample_id NOT IN (SELECT sample_id FROM corrections WHERE ${LABEL.isRelabelled})`

/** The connection to read figures from. The one for corrected labels opens at its first use, and closes with `db`. */
export function underLabels(db: Database, labels: LabelSet = 'source'): Database {
  if (labels === labelsOf(db)) return db
  if (labels === 'source') throw new Error('The source labels are read from the first connection.')
  return correctedViews.get(db) ?? openCorrected(db)
}

function openCorrected(source: Database): Database {
  const db = openDatabase(workspaceOf(source), undefined, refreshStaleScores)
  db.exec(
    viewOf(db, 'samples', labelColumn) +
      viewOf(db, 'results', scoreColumn) +
      viewOf(db, 'runs', sumColumn) +
      SEGMENTATIONS,
  )
  correctedViews.set(source, db).set(db, db)
  return db
}
