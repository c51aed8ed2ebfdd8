import { type Baselines, baselinesOf, baselinesOn } from '../../../core/probes/baselines.ts'
import type { ScoringRule } from '../../../core/scoring/score.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { sampleIdsOf } from '../../store/run-samples.ts'
import { findRun } from '../../store/runs.ts'
import { sizedSamples } from '../../store/samples.ts'

export type BaselinesRequest = { runId: number } | { datasetId: number; split?: string | undefined }

/** On a run's finished samples, or on a dataset's. It reads the whole dataset: call it in a child or a command. */
export function baselinesFor(db: Database, request: BaselinesRequest, rule?: ScoringRule): Baselines {
  const run = 'runId' in request ? findRun(db, request.runId) : null
  const dataset = findDataset(db, 'runId' in request ? (run?.datasetId as number) : request.datasetId)
  const labels = sizedSamples(db, dataset.id)
  const hitsOn = baselinesOn(labels, run?.rule ?? dataset.rule, rule)
  const own = run && new Set(sampleIdsOf(db, run.id, 'finished'))
  const split = 'split' in request ? request.split : undefined
  const samples = labels.filter(
    (label) => label.truth && (own?.has(label.id) ?? true) && (!split || label.split === split),
  )
  return baselinesOf(samples.map((sample) => ({ imageId: sample.imageId, hits: hitsOn(sample) })))
}
