import { type Box, fromXyxy, toXyxy } from '../../../core/geometry/box.ts'
import { decodeMask } from '../../../core/geometry/mask.ts'
import { installedPath } from '../../installation.ts'
import type { Image, ModelChoice } from './calls.ts'
import type { SmolVlm } from './chat/smolvlm.ts'
import type { Detector, Scored } from './detectors/detector.ts'
import type { Matcher } from './matchers/matcher.ts'
import type { Segmenter } from './sam.ts'

/** A number that a model computes for a fixed input, and how far rounding on another device may move it. */
export interface Measurement {
  name: string
  value: number
  tolerance: number
}

/** The first measurement that is further from the reference's than this share of its tolerance, in words. */
export function disagreement(
  expected: Measurement[],
  found: Measurement[],
  reference: string,
  share = 1,
): string | null {
  for (const [index, { name, value, tolerance }] of expected.entries()) {
    const other = found[index]?.value ?? Number.NaN
    if (!(Math.abs(other - value) <= tolerance * share))
      return `on a test image ${name} is ${other.toFixed(2)}, where ${reference} has ${value.toFixed(2)}`
  }
  return null
}

/** Runs every graph of a model. */
export type SelfTest<Model> = (model: Model, choice: ModelChoice) => Promise<Measurement[]>

const image: Image = { path: installedPath('resources', 'demo', 'coffee.jpg'), hash: 'probe' }
const CUP = fromXyxy([172, 18, 408, 308])
/** Of unequal lengths, so that padding and a causal mask both matter. */
const PHRASES = ['cup', 'a photo of a silver spoon on a red saucer']

/** GPUs multiply with as few as ten bits of mantissa. */
const LOGIT = 0.1
const PIXELS = 3
const EIGHT_BIT_LOGIT = 1
const EIGHT_BIT_PIXELS = 10
const SATURATED = 20

/** Sums over all boxes, which neither their order nor a near tie disturbs. */
function readingsOf(phrase: string, { boxAt, logits }: Scored, isEightBit: boolean): Measurement[] {
  const weighted = Array.from(logits).flatMap((logit, index) => {
    const box = boxAt(index)
    return box ? [{ box, weight: Math.exp(Math.max(-SATURATED, Math.min(logit, SATURATED))) }] : []
  })
  const sum = (of: (box: Box) => number): number => weighted.reduce((all, { box, weight }) => all + weight * of(box), 0)
  const total = sum(() => 1)
  const edges = [0, 1, 2, 3].map((edge) => sum((box) => toXyxy(box)[edge] as number) / total)
  return [
    { name: `the logit of "${phrase}"`, value: Math.log(total), tolerance: isEightBit ? EIGHT_BIT_LOGIT : LOGIT },
    ...edges.map((value) => ({
      name: `an edge of the box of "${phrase}"`,
      value,
      tolerance: isEightBit ? EIGHT_BIT_PIXELS : PIXELS,
    })),
  ]
}

export const testDetector: SelfTest<Detector> = async (detector, { precision }) =>
  (await detector(image, PHRASES)).flatMap((scored, index) =>
    readingsOf(PHRASES[index] as string, scored, precision === 'int8'),
  )

export const testMatcher: SelfTest<Matcher> = async (match, model) => {
  const { logits } = await match({ model, image, phrases: PHRASES, boxes: [CUP] })
  const tolerance = model.precision === 'int8' ? EIGHT_BIT_LOGIT : LOGIT
  return logits.flat().map((value, index) => ({ name: `the logit of "${PHRASES[index]}"`, value, tolerance }))
}

export const testChat: SelfTest<SmolVlm> = async (chat, model) => {
  const answer = await chat.scoreAnswer(image, { kind: 'crop', box: CUP }, 'Is this a cup?')
  const tolerance = model.precision === 'int8' ? EIGHT_BIT_LOGIT : LOGIT
  return [
    { name: 'the log-odds of "yes"', value: answer(' Yes') - answer(' No'), tolerance },
    { name: "a written word's log-likelihood", value: await chat.scoreWritten('one, two,', ' three'), tolerance },
  ]
}

export const testSegmenter: SelfTest<Segmenter> = async ({ segment }, model) => {
  const { data, width } = decodeMask((await segment({ model, image, box: CUP })).mask)
  const sum = (of: (index: number) => number): number => data.reduce((all, set, index) => all + set * of(index), 0)
  const area = sum(() => 1)
  return [
    { name: "the root of a mask's area", value: Math.sqrt(area), tolerance: PIXELS },
    { name: "a mask's column", value: sum((index) => index % width) / area, tolerance: PIXELS },
    { name: "a mask's row", value: sum((index) => Math.floor(index / width)) / area, tolerance: PIXELS },
  ]
}
