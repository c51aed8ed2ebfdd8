import type { OwnStep } from '../answers/answer.ts'
import { ANSWER_STEP } from '../answers/answer.ts'
import { type BenchmarkRule, fitOf } from '../geometry/benchmark-rule.ts'
import { answerOverlap, area, type Box, iou, isClick, SAME_OBJECT, sharedArea } from '../geometry/box.ts'
import { type Blame, passes, type ScoringRule, STANDARD_RULE } from './score.ts'

/** The kinds of wrong answer. The first that holds counts. */
export const MISSES = ['no-box', 'other-object', 'part', 'too-large', 'shifted', 'elsewhere'] as const
export type Miss = (typeof MISSES)[number]

const MOSTLY = 0.8
const TOUCHING = 0.1

function best(boxes: readonly Box[], measure: (box: Box) => number): Box | undefined {
  return boxes.reduce<Box | undefined>((most, box) => (!most || measure(box) > measure(most) ? box : most), undefined)
}

/** Of a wrong answer. `labelled` are all of the image's ground-truth boxes. Of several boxes, the one that fits worst is judged. */
export function missOf(
  prediction: readonly Box[],
  truth: readonly Box[],
  labelled: readonly Box[],
): { miss: Miss; other?: Box } {
  const fitToTruth = (box: Box): number => Math.max(0, ...truth.map((target) => answerOverlap(box, target)))
  const box = best(prediction, (each) => -fitToTruth(each))
  const isTargetLeft = box && prediction.length < truth.length && passes(fitToTruth(box), STANDARD_RULE)
  if (!box || isTargetLeft || (!box.isPoint && area(box) === 0)) return { miss: 'no-box' }
  const others = labelled.filter(
    (other) =>
      passes(answerOverlap(box, other), STANDARD_RULE) && truth.every((target) => iou(other, target) < SAME_OBJECT),
  )
  const other = best(others, (each) => (isClick(box) ? -area(each) : iou(box, each)))
  if (other) return { miss: 'other-object', other }
  const target = best(truth, (each) => iou(box, each))
  if (!target || isClick(box)) return { miss: 'elsewhere' }
  const shared = sharedArea(box, target)
  if (shared / area(box) >= MOSTLY) return { miss: 'part' }
  if (shared / area(target) >= MOSTLY) return { miss: 'too-large' }
  return { miss: iou(box, target) > TOUCHING ? 'shifted' : 'elsewhere' }
}

interface Stepped {
  trace: { steps?: OwnStep[] | undefined } | null
  benchmarkRule?: BenchmarkRule | undefined
}

/** Of a wrong answer: the step after the last that held every target, or the first with boxes. -1 for the answer itself. */
export function lostStepOf(
  { trace, benchmarkRule }: Stepped,
  truth: readonly Box[],
  rule: ScoringRule = STANDARD_RULE,
): number {
  const steps = trace?.steps ?? []
  const holds = ({ boxes }: OwnStep): boolean =>
    boxes !== undefined &&
    truth.every((target) => boxes.some(({ box }) => passes(fitOf(box, target, benchmarkRule), rule)))
  const lastHolder = steps.findLastIndex(holds)
  return steps.findIndex(({ boxes }, index) => boxes && index > lastHolder)
}

const STAGE_OF: Partial<Record<Blame, string>> = {
  'no-concepts': 'concepts',
  'not-detected': 'detect',
  'loose-box': 'detect',
  'too-small': 'filter',
  suppressed: 'filter',
}

/** The name of that step, or of the stage of our own pipeline that is to blame. */
export function lostAtOf(blame: Blame, result: Stepped, truth: readonly Box[], rule?: ScoringRule): string {
  return STAGE_OF[blame] ?? result.trace?.steps?.[lostStepOf(result, truth, rule)]?.name ?? ANSWER_STEP
}
