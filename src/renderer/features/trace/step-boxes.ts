import type { StepBox } from '../../../core/answers/answer.ts'
import type { Box } from '../../../core/geometry/box.ts'
import type { Trace } from '../../../core/pipeline/trace.ts'
import { lostStepOf } from '../../../core/scoring/miss.ts'
import type { Result } from '../../../core/scoring/verdict.ts'

/** A box or a crop of another system's step. Its id takes the place of a detection's index, as such a trace has none. */
export interface NumberedBox extends StepBox {
  id: number
  step: number
  /** Within its step, from 1. Null for a crop. */
  number: number | null
}

export function stepBoxesOf(trace: Trace | null | undefined): NumberedBox[] {
  return (trace?.steps ?? [])
    .flatMap(({ boxes = [], crops = [] }, step) => [
      ...boxes.map((box, index) => ({ ...box, step, number: index + 1 })),
      ...crops.map((crop) => ({ ...crop, step, number: null })),
    ])
    .map((box, id) => ({ ...box, id }))
}

/** The step that lost the target, or else the last with boxes. */
export function stepToShow(result: Result | null, truth: Box[] | null, isWrong: boolean): number {
  const steps = result?.trace?.steps ?? []
  const lost = result && isWrong && truth ? lostStepOf(result, truth) : -1
  return lost >= 0 ? lost : steps.findLastIndex(({ boxes }) => boxes?.length)
}
