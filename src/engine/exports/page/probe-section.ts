import { probeChart } from '../../../charts/probe-chart.ts'
import { probeReports } from '../../analysis/probes/report.ts'
import { probeTables } from '../../analysis/tables/probes.ts'
import type { Database } from '../../store/database.ts'
import { probeRunIdsOf } from '../../store/probes.ts'
import type { Section } from './content.ts'

/** Of those of the runs that have been probed. */
export function probeSections(db: Database, all: readonly number[]): Section[] {
  const runIds = all.filter((id) => probeRunIdsOf(db, id).length > 0)
  if (runIds.length === 0) return []
  const reports = probeReports(db, { runIds })
  const [figures, ...said] = probeTables(reports)
  const sentences = said.flatMap(({ notes }, at) =>
    notes.map((note) => (all.length > 1 ? `${reports.runs[at]?.run.name}, ${note}` : note)),
  )
  return [{ heading: 'Probes', sentences, charts: [probeChart(reports)], tables: [figures] }]
}
