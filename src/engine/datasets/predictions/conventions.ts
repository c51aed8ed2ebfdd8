import type { ConventionFit, PredictionSource } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { matchedOverlaps, scorePrediction } from '../../../core/analysis/score.ts'
import { BOX_CONVENTIONS, CONVENTIONS, isForPoints } from '../../../core/answers/conventions.ts'
import { formatPercent, plural } from '../../../core/format.ts'
import { seededSubset } from '../../../core/random.ts'
import type { Database } from '../../store/database.ts'
import { answerOf, isOpenToReading, type Rules, sizeFor } from './result.ts'
import { type StagedPredictions, stagePredictions } from './stage.ts'

const ROWS_TRIED = 300
const FITS_SHOWN = 3
const EXAMPLES = 3
/** In mean IoU, as between dividing by 999 and by 1000. Of such conventions the first listed stands for all. */
const TOO_CLOSE_TO_TELL = 0.005

/** The conventions under which the replies fit their labels best. It is advice on a whole file, never a choice by row. */
export function likelyConventions({ positions, rows }: StagedPredictions, rules: Rules): ConventionFit[] {
  const tried = seededSubset(
    [...positions].filter(([sample]) => sample.truth?.length),
    ROWS_TRIED,
    0,
  )
    .map(([sample, position]) => ({ sample, row: rows.get(position) }))
    .filter(({ row }) => isOpenToReading(row))
  const hasSizes = tried.every(({ row, sample }) => sizeFor(row, sample))
  const fits = BOX_CONVENTIONS.filter((box) => hasSizes || CONVENTIONS[box].range === null).map((box) => {
    const answers = tried.map(({ row, sample }) => ({
      imageId: sample.imageId,
      expression: sample.expression,
      size: sizeFor(row, sample),
      truth: sample.truth ?? [],
      prediction: answerOf(row, sample, { ...rules, box })?.boxes ?? [],
    }))
    const mean = (measure: (answer: (typeof answers)[0]) => number): number =>
      answers.reduce((sum, answer) => sum + measure(answer), 0) / answers.length
    const boxed = answers.filter(({ prediction }) => prediction.length > 0)
    return {
      box,
      rows: answers.length,
      accuracy: mean(({ prediction, truth }) => Number(scorePrediction('chosen', prediction, truth).correct)),
      overlap: mean(({ prediction, truth }) => matchedOverlaps(prediction, truth)[0] ?? 0),
      read: boxed.length / answers.length,
      examples: [...new Map(boxed.map((answer) => [answer.imageId, answer])).values()].slice(0, EXAMPLES),
    }
  })
  // A box's corners read as points too, which are far easier to get right.
  const holdsBoxes = fits.some(({ box, read }) => !isForPoints(box) && read >= 0.5)
  const ranked = fits
    .filter(({ box, read }) => read > 0 && isForPoints(box) !== holdsBoxes)
    .sort((a, b) => b.overlap - a.overlap)
  const distinct: ConventionFit[] = []
  for (let left = ranked; left[0] && distinct.length < FITS_SHOWN; ) {
    const least = left[0].overlap - TOO_CLOSE_TO_TELL
    const alike = left.filter(({ overlap }) => overlap >= least)
    const { overlap, read, ...plainest } = fits.find((fit) => alike.includes(fit)) ?? left[0]
    distinct.push(plainest)
    left = left.slice(alike.length)
  }
  return distinct
}

export function fitsInWords([best, ...others]: readonly ConventionFit[]): string {
  if (!best) return ''
  const rest = others.map(({ box, accuracy }) => `${box} ${formatPercent(accuracy)}`).join(', ')
  return `The best fit is ${best.box}, with ${formatPercent(best.accuracy)} correct on ${plural(best.rows, 'row')}${rest && ` (then ${rest})`}.`
}

export function previewPredictions(db: Database, source: PredictionSource, report: OnProgress): ConventionFit[] {
  return likelyConventions(stagePredictions(db, source, report), source)
}
