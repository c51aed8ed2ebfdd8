import type { SampleAcrossSteps } from '../../../contract/series.ts'
import { InputError } from '../../../core/errors.ts'
import type { Database } from '../../store/database.ts'
import { loadSample } from '../../store/samples.ts'
import { findSeries } from '../../store/series.ts'
import { givenAnswerOf } from '../given-answer.ts'

export function sampleAcrossSteps(db: Database, request: { seriesId: number; sampleId: number }): SampleAcrossSteps {
  const series = findSeries(db, request.seriesId)
  const { id, datasetId, expression, truth, imageId, imagePath, width, height } = loadSample(db, request.sampleId)
  if (datasetId !== series.datasetId) throw new InputError(`This sample is not in the dataset of ${series.name}.`)
  return {
    id,
    series: series.name,
    expression,
    truth,
    imageId: imagePath ? imageId : null,
    size: width && height ? { width, height } : null,
    steps: series.checkpoints.map((checkpoint) => ({ ...checkpoint, answer: givenAnswerOf(db, checkpoint.runId, id) })),
  }
}
