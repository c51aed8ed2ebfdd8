import type { Database } from '../store/database.ts'
import { answersUnder, probesOf, probesOfDraw, type StoredProbe } from '../store/probes.ts'
import { findRun } from '../store/runs.ts'
import { FacetColumns } from './facet-columns.ts'
import type { SampleColumns } from './sample-columns.ts'

/** Those of the run's latest draw, or the one that the run answers. */
export function probesAbout(db: Database, runId: number): StoredProbe[] {
  const { probe } = findRun(db, runId)
  const probes = probe ? probesOf(db, probe.sourceId).filter((each) => each.runId === runId) : probesOfDraw(db, runId)
  return probes.filter((each) => each.runId !== null)
}

/** A draw is small, so these are read anew for each filter. */
export function probeColumns(
  db: Database,
  samples: SampleColumns,
  runId: number | undefined,
  probes: readonly StoredProbe[],
): FacetColumns<'probe'> {
  const columns = new FacetColumns('probe', samples.ids.length)
  const answers = probes.flatMap((probe) =>
    answersUnder(db, probe).pairs.map(({ sampleId, sourceId, isSame }) => ({
      row: samples.rowOf(probe.runId === runId ? sampleId : sourceId),
      name: probe.name,
      isSame,
    })),
  )
  for (const [row, own] of Map.groupBy(answers, (answer) => answer.row)) {
    const names = (isSame: boolean): StoredProbe['name'][] =>
      own.flatMap((each) => (each.isSame === isSame ? each.name : []))
    columns.set(row, { changed: names(false), same: names(true) })
  }
  return columns
}
