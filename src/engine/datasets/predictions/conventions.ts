import type { PredictionSource } from '../../../contract/datasets.ts'
import { pointsOfFamily } from '../../../core/answers/conventions.ts'
import { readAnswer } from '../../../core/answers/read-answer.ts'
import type { Failure } from '../../../core/errors.ts'
import { formatPercent, plural } from '../../../core/format.ts'
import { square } from '../../../core/geometry/box.ts'
import { seededSubset } from '../../../core/random.ts'
import {
  type ConventionFit,
  type LabelledReply,
  likelyConventions,
  misreadingOf,
  REPLIES_TRIED,
} from '../../../core/scoring/convention-fit.ts'
import type { SizedSample } from '../../store/samples.ts'
import type { ReadPrediction } from './prediction.ts'
import { type FileRules, replyOf, rulesFor, sizeFor } from './result.ts'
import type { StagedPredictions } from './stage.ts'

type Drawn = { sample: SizedSample; row: ReadPrediction }

/** Rows at random, of those that a convention would decide. */
function drawRows(
  { positions, rows, isForText }: StagedPredictions,
  wanted: (sample: SizedSample) => unknown,
): Drawn[] {
  return seededSubset([...positions.keys()].filter(wanted), REPLIES_TRIED, 0)
    .map((sample) => ({ sample, row: rows.get(positions.get(sample) as number) }))
    .filter(({ row }) => (row.harness ? row.reply : isForText ? row.reply && !row.boxes : row.boxes?.length))
}

/** A family names a scale. Whether its replies are boxes, points or outlines is seen from most of them. */
export function fileRulesOf(
  staged: StagedPredictions,
  { box, boxes, maxPixels, keepBox }: PredictionSource,
): FileRules {
  const { isForText, hasOutlines, rule } = staged
  const rules = { box, boxes, maxPixels, keepBox, isForText, hasOutlines, rule }
  if (!box) return rules
  const replies = drawRows(staged, () => true).map(({ row }) => replyOf(row, true))
  const read = replies.map((reply) => readAnswer(reply, { box }, square(1)))
  const points = rule === 'point' ? undefined : pointsOfFamily(box)
  const pointed = replies.filter(
    (reply, at) => points && read[at]?.written === 0 && readAnswer(reply, { box: points }, square(1)).written,
  )
  const boxed = read.filter(({ written }) => written).length
  return {
    ...rules,
    box: pointed.length > boxed ? points : box,
    hasOutlines: hasOutlines || read.filter(({ outline }) => outline).length > boxed / 2,
  }
}

interface Fitting {
  /** The best first. None where the rows' own fields fit as they are. */
  fits: ConventionFit[]
  misreading: Failure | null
}

export function fitConventions(staged: StagedPredictions, file: FileRules): Fitting {
  const drawn = drawRows(staged, ({ truth }) => truth?.length)
  const [first] = drawn
  if (!first) return { fits: [], misreading: null }
  const files = new Map('images' in staged.dataset ? staged.dataset.images.map(({ name, path }) => [name, path]) : [])
  const labelled = ({ row, sample }: Drawn, isDeclared: boolean): LabelledReply => {
    const { imageId, expression, truth } = sample
    return {
      reply: replyOf(row, isDeclared, file.rule),
      file: files.get(sample.image) ?? undefined,
      imageId,
      expression,
      size: sizeFor(row, sample),
      truth: truth ?? [],
    }
  }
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
