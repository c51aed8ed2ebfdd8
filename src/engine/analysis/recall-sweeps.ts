import { LRUCache } from 'lru-cache'
import type { MissedRequest, RecallSweep, SweepRequest } from '../../contract/analysis.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import {
  isMissed,
  recallCurves,
  type StoredBoxes,
  type SweepRules,
  sweepThresholds,
} from '../../core/diagnosis/sweep.ts'
import { InputError } from '../../core/errors.ts'
import { seededSubset } from '../../core/random.ts'
import { nearestReading } from '../../core/scoring/labels.ts'
import { STANDARD_RULE } from '../../core/scoring/score.ts'
import { labelsOf } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import { latestRevision } from '../store/filter-facts.ts'
import { findRun, type Run } from '../store/runs.ts'
import { loadDetections } from '../store/traces.ts'
import { scoredRows } from './scored-rows.ts'

/** Bounds the memory and the time of a slider's move, and is more than any of the paper's splits holds. */
const MOST_SAMPLES = 12_000

type Loaded = Omit<RecallSweep, 'curves' | 'samples'> & { boxes: StoredBoxes[]; thresholds: number[] }

/** Recall under other filter settings, from the boxes in a run's traces. They are read once and kept. */
export class RecallSweeps {
  readonly #loaded = new LRUCache<string, Loaded>({ max: 2 })

  sweep(db: Database, request: SweepRequest, report: OnProgress): RecallSweep {
    const { boxes, thresholds, ...facts } = this.#boxesOf(db, request, report)
    return { ...facts, samples: boxes.length, curves: recallCurves(boxes, rulesOf(request, facts.own), thresholds) }
  }

  missed(db: Database, request: MissedRequest, report: OnProgress): number[] {
    const { boxes, own } = this.#boxesOf(db, request, report)
    const rules = rulesOf(request, own)
    return boxes.filter((sample) => isMissed(sample, request.set, rules, request.threshold)).map(({ id }) => id)
  }

  #boxesOf(db: Database, { runId, split }: SweepRequest, report: OnProgress): Loaded {
    const run = findRun(db, runId)
    const labels = labelsOf(db) === 'source' ? findDataset(db, run.datasetId).fingerprint : latestRevision(db)
    const key = JSON.stringify([runId, split, run.finished, run.errors, labels])
    const loaded = this.#loaded.get(key) ?? load(db, run, split, report)
    this.#loaded.set(key, loaded)
    return loaded
  }
}

function rulesOf({ nmsOverlap, minArea }: SweepRequest, own: SweepRules): SweepRules {
  return { nmsOverlap: nmsOverlap ?? own.nmsOverlap, minArea: minArea ?? own.minArea }
}

function load(db: Database, run: Run, split: string | undefined, report: OnProgress): Loaded {
  if (!run.record?.plan.stages.includes('filter'))
    throw new InputError(`"${run.name}" used no detector, so it has no boxes.`)
  const { config } = run.record
  const { threshold, recordThreshold } = config.detector
  const rows = scoredRows(db, run, STANDARD_RULE).filter(
    (row) => row.recalled !== null && (split === undefined || (row.split ?? '') === split),
  )
  let lowered = 0
  const boxes = seededSubset(rows, MOST_SAMPLES, 0).map(({ id, truth, also, size }, done, all): StoredBoxes => {
    if (done % 500 === 0) report({ step: 'Reading traces', done, total: all.length })
    const trace = loadDetections(db, run.id, id)
    if ((trace?.threshold ?? threshold) < threshold) lowered++
    // A sample whose image failed has no boxes, and so no use for a size.
    const image = trace?.image ?? { width: 1, height: 1 }
    const detections = trace?.detections ?? []
    const kept = also
      ? detections.filter(({ fate }) => fate === 'primary' || fate === 'other').map(({ box }) => box)
      : []
    return { id, size, image, truth: nearestReading(kept, truth ?? [], also), detections, benchmarkRule: run.rule }
  })
  const { nmsOverlap, minArea } = config.filter
  return {
    boxes,
    lowered,
    available: rows.length,
    own: { threshold, nmsOverlap, minArea },
    thresholds: sweepThresholds(Math.min(threshold, recordThreshold), threshold),
  }
}
