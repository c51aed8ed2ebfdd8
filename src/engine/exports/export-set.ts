import type { ExportRequest } from '../../contract/exports.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { InputError } from '../../core/errors.ts'
import { filteredSampleIds } from '../browse/sample-index.ts'
import type { Database } from '../store/database.ts'
import type { Dataset } from '../store/datasets.ts'
import { findDataset } from '../store/datasets.ts'
import type { ExportRow } from '../store/export-rows.ts'
import { fieldNamesOf, loadExportRow } from '../store/export-rows.ts'
import { datasetOf } from '../store/filter-facts.ts'
import { findRun, type Run } from '../store/runs.ts'
import { loadSample } from '../store/samples.ts'

/** The samples to export. */
export interface ExportSet {
  dataset: Dataset
  run: Run | null
  oracle: Trace['oracle']
  count: number
  /** Of the further fields. */
  fieldNames(): Record<'sample' | 'run', string[]>
  /** One at a time: a run's traces do not fit in memory together. */
  rows(): Generator<ExportRow>
}

export function openExportSet(db: Database, { filter, sampleId }: ExportRequest, report: OnProgress): ExportSet {
  const dataset = findDataset(db, datasetOf(db, filter))
  const run = filter.run === undefined ? null : findRun(db, filter.run)
  const ids = sampleId === undefined ? filteredSampleIds(db, filter) : [loadSample(db, sampleId).id]
  return {
    dataset,
    run,
    oracle: run?.settings?.oracle ?? null,
    count: ids.length,
    fieldNames: () => fieldNamesOf(db, dataset.id, run?.id ?? null),
    *rows() {
      for (const [done, id] of ids.entries()) {
        if (done % 1000 === 999) report({ step: 'Exporting', done, total: ids.length })
        const row = loadExportRow(db, id, run?.id ?? null)
        if (run && !row.result)
          throw new InputError(`The run "${run.name}" does not hold the sample "${row.sourceId}".`)
        yield row
      }
    },
  }
}

export function oracleLabel(oracle: NonNullable<Trace['oracle']>): string {
  return `Oracle (${oracle}): made with the true box, so a diagnosis and not a result`
}
