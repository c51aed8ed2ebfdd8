import type { PredictionPreview, PredictionSource } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { underRule } from '../../../core/geometry/benchmark-rule.ts'
import { selectionOf } from '../../../core/pipeline/replies.ts'
import { scorePrediction } from '../../../core/scoring/score.ts'
import { type Database, workspaceOf } from '../../store/database.ts'
import { EmbeddedImages } from '../embedded-images.ts'
import { imagePath } from '../image-files.ts'
import { thumbnailOf } from '../thumbnail.ts'
import { fileRulesOf, fitConventions } from './conventions.ts'
import { answerOf, sizeFor } from './result.ts'
import { stagePredictions } from './stage.ts'

const [SHOWN, UNMATCHED_SHOWN] = [6, 100]

/** Everything that an import would do, short of saving. Of a large file it reads the start. */
export async function previewPredictions(
  db: Database,
  source: PredictionSource,
  report: OnProgress,
): Promise<PredictionPreview> {
  const embedded = new EmbeddedImages(workspaceOf(db))
  try {
    const staged = await stagePredictions(db, source, { report, keepImage: embedded.keep }, true)
    const { dataset, format, rule, positions, rows, unmatched, isPartial } = staged
    const rules = fileRulesOf(staged, source)
    const { fits, misreading } = fitConventions(staged, rules)
    const shown = new Map<string, Omit<PredictionPreview['examples'][number], 'jpegBase64'> & { imageId: number }>()
    const count = { scored: 0, correct: 0, unread: 0 }
    for (const [sample, position] of positions) {
      const row = rows.get(position)
      const answer = answerOf(row, sample, rules)
      const prediction = underRule(answer?.boxes ?? [], rule)
      const { image, imageId, expression, truth } = sample
      if (!answer) count.unread++
      if (answer && truth) {
        count.scored++
        count.correct += Number(scorePrediction(selectionOf(answer).outcome, prediction, truth).correct)
      }
      if (shown.size < SHOWN && !shown.has(image))
        shown.set(image, { image, imageId, expression, truth, prediction, size: sizeFor(row, sample) })
    }
    const pathOf = (image: string, imageId: number): string | null | undefined =>
      'id' in dataset ? imagePath(db, imageId) : dataset.images.find(({ name }) => name === image)?.path
    return {
      format,
      rule,
      isPartial,
      matched: positions.size,
      unmatched: unmatched.length,
      unmatchedRows: unmatched.slice(0, UNMATCHED_SHOWN),
      scored: count.scored,
      correct: count.correct,
      needsConvention: count.unread > 0,
      isMisread: misreading !== null,
      fits,
      warnings: [...staged.warnings, ...('id' in dataset ? [] : Object.values(dataset.warnings).flat())],
      examples: await Promise.all(
        [...shown.values()].map(async ({ imageId, ...example }) => ({
          ...example,
          jpegBase64: await thumbnailOf(pathOf(example.image, imageId)),
        })),
      ),
    }
  } finally {
    embedded.discard()
  }
}
