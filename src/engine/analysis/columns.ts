import type { ScoringRule } from '../../core/analysis/score.ts'
import type { Database } from '../store/database.ts'

/**
 * Reads whole columns, each as one JSON text: several times quicker than a row at a time. Each expression gives
 * the JSON of one value. Compare fractions in SQL, since their text may be rounded.
 */
export function readColumns<Row>(
  db: Database,
  expressions: Record<keyof Row & string, string>,
  from: string,
  parameters: Record<string, unknown>,
): { [Field in keyof Row]: Row[Field][] } {
  const fields = Object.entries<string>(expressions)
  const lists = fields.map(([, sql]) => `group_concat(ifnull(${sql}, 'null'))`)
  const texts = db
    .prepare(`SELECT ${lists.join(', ')} FROM ${from}`)
    .raw()
    .get(parameters) as (string | null)[]
  return Object.fromEntries(fields.map(([name], index) => [name, JSON.parse(`[${texts[index] ?? ''}]`)])) as never
}

/** SQL for whether an overlap meets the rule, whose threshold is bound as `:threshold`. */
export function passesSql(column: string, rule: ScoringRule): string {
  return `(${column} ${rule.inclusive ? '>=' : '>'} :threshold)`
}
