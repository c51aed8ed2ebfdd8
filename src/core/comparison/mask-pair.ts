import { plural } from '../format.ts'
import { pText, range, signedPoints } from '../scoring/figures.ts'
import { MASK_MEASURES, type MaskScore } from '../scoring/masks.ts'
import type { ScoringRule } from '../scoring/score.ts'
import { type Difference, differenceOf, holm } from '../statistics/statistics.ts'
import { ALPHA, FEWEST_DIFFERING_IMAGES, sumByImage } from './pair.ts'

export interface MaskLead extends Difference {
  /** Such as gIoU. */
  measure: string
  /** After Holm's correction for the comparison's pairs. */
  adjustedPValue: number | null
  significant: boolean
}

export interface MaskPair {
  /** The runs' names. */
  a: string
  b: string
  /** A's figure less B's, for each measure. */
  leads: MaskLead[]
  sentence: string
  /** The places of the samples whose IoUs differ most, either way. */
  widestRows: number[]
}

const WIDEST_SHOWN = 48

interface Contender {
  name: string
  /** Of the same samples in every run. */
  scores: readonly MaskScore[]
  hasErrors: boolean
}

/** As for boxes, there is no test where results chose the samples, where errors stand for answers, or on few images. */
export function compareMaskPairs(
  runs: readonly Contender[],
  images: readonly number[],
  rule: ScoringRule,
  isChosen: boolean,
): MaskPair[] {
  const pairs = runs.flatMap((a, index) => runs.slice(index + 1).map((b) => ({ a, b })))
  const byMeasure = MASK_MEASURES.map(({ label, parts }) => {
    const tests = pairs.map(({ a, b }): Difference => {
      const [first, second] = [parts(rule)(a.scores), parts(rule)(b.scores)]
      const leads = sumByImage(images, (row) => (first[row] as number) - (second[row] as number))
      const differing = Math.min(leads.nonZeroImages, differingImages(a, b, images))
      const isTested = !isChosen && !a.hasErrors && !b.hasErrors && differing >= FEWEST_DIFFERING_IMAGES
      return { ...differenceOf(leads), ...(!isTested && { interval: null, pValue: null }) }
    })
    const adjusted = holm(tests.map(({ pValue }) => pValue ?? 1))
    return tests.map((test, at): MaskLead => {
      const adjustedPValue = test.pValue === null ? null : (adjusted[at] as number)
      return { measure: label, ...test, adjustedPValue, significant: (adjustedPValue ?? 1) < ALPHA }
    })
  })
  return pairs.map(({ a, b }, at) => {
    const leads = byMeasure.map((tests) => tests[at] as MaskLead)
    const differing = differingImages(a, b, images)
    const untested = isChosen
      ? "A run's results chose these samples, so no test applies."
      : a.hasErrors || b.hasErrors
        ? 'There is no test until the samples that ended in an error are tried again or left out.'
        : `They differ on only ${plural(differing, 'image')}: too few to tell that from noise.`
    const told = leads.slice(0, 2).map((lead) => leadInWords(lead, pairs.length))
    const sentence =
      differing === 0
        ? `The masks of ${a.name} and ${b.name} score the same on every sample.`
        : `On masks, ${a.name} minus ${b.name} is ${told.join(', and ')}.${leads[0]?.interval ? '' : ` ${untested}`}`
    const gaps = a.scores.map(({ iou }, row) => ({ row, gap: Math.abs(iou - (b.scores[row] as MaskScore).iou) }))
    const widest = gaps.filter(({ gap }) => gap > 0).sort((one, other) => other.gap - one.gap)
    return { a: a.name, b: b.name, leads, sentence, widestRows: widest.slice(0, WIDEST_SHOWN).map(({ row }) => row) }
  })
}

function differingImages(a: Contender, b: Contender, images: readonly number[]): number {
  return new Set(images.filter((_, row) => a.scores[row]?.iou !== b.scores[row]?.iou)).size
}

function leadInWords({ measure, difference, interval, adjustedPValue, significant }: MaskLead, pairs: number): string {
  const lead = `${signedPoints(difference ?? 0)} points of ${measure}`
  if (adjustedPValue === null) return lead
  const p = `${pText(adjustedPValue)}${pairs > 1 ? " after Holm's correction" : ''}`
  return `${lead}, which ${significant ? 'is more than noise' : 'could be noise'} (95% interval ${range(interval, signedPoints)}, ${p})`
}
