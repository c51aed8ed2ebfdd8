import type { SampleDetail, StoredScore } from '../../contract/traces.ts'
import { labelledSample, samplesOfImage } from '../annotate/labels.ts'
import type { Services } from '../services.ts'
import { loadResult } from '../store/results.ts'
import { findRun } from '../store/runs.ts'
import { loadSample } from '../store/samples.ts'
import { picturePath } from './picture-files.ts'

type ScoreRow = Omit<StoredScore, 'correct'> & {
  sampleId: number
  id: number
  name: string
  oracle: string | null
  correct: number | null
}

function scoreOf({ outcome, correct, blame }: ScoreRow): StoredScore {
  return { outcome, correct: correct === null ? null : correct === 1, blame }
}

export function sampleDetail(services: Services, sampleId: number, runId: number | undefined): SampleDetail {
  const { db } = services
  const { datasetId, split, category, imageId, imageName, width, height } = loadSample(db, sampleId)
  const run = runId === undefined ? null : findRun(db, runId)
  const result = run && loadResult(db, run.id, sampleId)
  const scores = db
    .prepare<[number], ScoreRow>(
      `SELECT sample_id AS sampleId, runs.id, runs.name, settings ->> 'oracle' AS oracle, outcome, results.correct, blame
       FROM samples JOIN results ON sample_id = samples.id JOIN runs ON runs.id = run_id
       WHERE image_id = ? ORDER BY runs.id`,
    )
    .all(imageId)
  const segmentation = db
    .prepare<[number], string>('SELECT segmentation FROM segmentations WHERE sample_id = ?')
    .pluck()
    .get(sampleId)
  return {
    ...labelledSample(db, sampleId),
    datasetId,
    split,
    category,
    segmentation: JSON.parse(segmentation ?? 'null'),
    picture: {
      id: imageId,
      name: imageName,
      isMissing: picturePath(services, imageId) === null,
      size: width && height ? { width, height } : (result?.trace?.image ?? null),
    },
    run: run && { id: run.id, name: run.name, settings: run.settings },
    result,
    runs: scores
      .filter((row) => row.sampleId === sampleId)
      .map((row) => ({ id: row.id, name: row.name, isOracle: row.oracle !== null, ...scoreOf(row) })),
    siblings: samplesOfImage(db, imageId).map((sibling) => {
      const row = scores.find((row) => row.sampleId === sibling.id && row.id === runId)
      return { ...sibling, score: row ? scoreOf(row) : null }
    }),
  }
}
