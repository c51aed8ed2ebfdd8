import type { SampleDetail } from '../../contract/traces.ts'
import { carriedOver } from '../../core/methods/schema.ts'
import { imagePath } from '../datasets/image-files.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import { labelledSample, samplesOfImage } from '../store/labels.ts'
import { answerMasksOf } from '../store/mask-scores.ts'
import { loadResult, scoresOnImage } from '../store/results.ts'
import { findRun } from '../store/runs.ts'
import { fieldsOf, loadSample, segmentationOf } from '../store/samples.ts'

export function sampleDetail(db: Database, sampleId: number, runId: number | undefined): SampleDetail {
  const { datasetId, split, category, imageId, imageName, width, height } = loadSample(db, sampleId)
  const run = runId === undefined ? null : findRun(db, runId)
  const result = run && loadResult(db, run.id, sampleId)
  const scores = scoresOnImage(db, imageId)
  return {
    ...labelledSample(db, sampleId),
    datasetId,
    split,
    category,
    fields: fieldsOf(db, sampleId),
    segmentation: segmentationOf(db, sampleId),
    image: {
      id: imageId,
      name: imageName,
      isMissing: imagePath(db, imageId) === null,
      size: width && height ? { width, height } : (result?.trace?.image ?? null),
    },
    run: run && { id: run.id, name: run.name, record: run.record, settings: run.settings && carriedOver(run.settings) },
    benchmarkRule: (run ?? findDataset(db, datasetId)).rule,
    result: result && { ...result, maskIou: answerMasksOf(db, run.id, sampleId)?.iou ?? null },
    runs: scores.filter((row) => row.sampleId === sampleId).map(({ sampleId, ...run }) => run),
    siblings: samplesOfImage(db, imageId).map((sibling) => {
      const row = scores.find((row) => row.sampleId === sibling.id && row.id === runId)
      return { ...sibling, score: row ? { outcome: row.outcome, correct: row.correct, blame: row.blame } : null }
    }),
  }
}
