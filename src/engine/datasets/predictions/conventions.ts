import type { PredictionSource } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import type { Failure } from '../../../core/errors.ts'
import { formatPercent, plural } from '../../../core/format.ts'
import { seededSubset } from '../../../core/random.ts'
import {
  type ConventionFit,
  type LabelledReply,
  likelyConventions,
  misreadingOf,
  REPLIES_TRIED,
} from '../../../core/scoring/convention-fit.ts'
import type { Database } from '../../store/database.ts'
import type { SizedSample } from '../../store/samples.ts'
import type { ReadPrediction } from './read-predictions.ts'
import { type FileRules, replyOf, rulesFor, sizeFor } from './result.ts'
import { type StagedPredictions, stagePredictions } from './stage.ts'

type Drawn = { sample: SizedSample; row: ReadPrediction }

/** Labelled rows at random, of those that a convention would decide. */
function drawRows({ positions, rows, isForText }: StagedPredictions): Drawn[] {
  const labelled = [...positions].filter(([sample]) => sample.truth?.length)
  return seededSubset(labelled, REPLIES_TRIED, 0)
    .map(([sample, position]) => ({ sample, row: rows.get(position) }))
    .filter(({ row }) => (row.harness ? row.reply : isForText ? row.reply && !row.boxes : row.boxes?.length))
}

function labelled({ row, sample }: Drawn, isDeclared: boolean): LabelledReply {
  const { imageId, expression, truth } = sample
  return { reply: replyOf(row, isDeclared), imageId, expression, size: sizeFor(row, sample), truth: truth ?? [] }
}

interface Fitting {
  /** The best first. None where the rows' own fields fit as they are. */
  fits: ConventionFit[]
  misreading: Failure | null
}

export function fitConventions(staged: StagedPredictions, file: FileRules): Fitting {
  const drawn = drawRows(staged)
  const [first] = drawn
  if (!first) return { fits: [], misreading: null }
  const rules = rulesFor(first.row, file)
  const replies = drawn.map((one) => labelled(one, true))
  // What a harness made of a reply is its publisher's figure, so only boxes that it did give can be misread.
  const isHarnessed = first.row.harness && !file.box && !first.row.harness.convention
  const given = isHarnessed ? drawn.filter(({ row }) => row.boxes).map((one) => labelled(one, false)) : replies
  const isUnread = !rules.box && given.some(({ reply }) => reply.boxes === undefined)
  const misreading = isUnread ? null : misreadingOf(given, rules)
  const isText = staged.isForText || first.row.harness
  return { fits: isText || misreading ? likelyConventions(replies, rules) : [], misreading }
}

export function fitsInWords([best, ...others]: readonly ConventionFit[]): string {
  if (!best) return ''
  const rest = others.map(({ box, accuracy }) => `${box} ${formatPercent(accuracy)}`).join(', ')
  return `The best fit is ${best.box}, with ${formatPercent(best.accuracy)} correct on ${plural(best.rows, 'row')}${rest && ` (then ${rest})`}.`
}

export function previewPredictions(db: Database, source: PredictionSource, report: OnProgress): ConventionFit[] {
  const staged = stagePredictions(db, source, report)
  return fitConventions(staged, { ...source, isForText: staged.isForText }).fits
}
