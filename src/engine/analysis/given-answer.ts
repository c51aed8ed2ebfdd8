import type { GivenAnswer } from '../../contract/series.ts'
import type { SampleRow } from '../store/export-rows.ts'

/** The stages whose reply is the answer. The others' replies are steps on the way. */
const ANSWERING = ['answer', 'agent', 'select']

/** Null where the run lacks the sample. */
export function givenAnswerOf({ result, details }: SampleRow): GivenAnswer | null {
  if (!result) return null
  const { outcome, prediction, iou, correct, blame, miss } = result
  const call = details?.calls.findLast(({ stage }) => ANSWERING.includes(stage))
  const reply = [call?.thinking, call?.reply].filter(Boolean).join('\n\n') || null
  return { outcome, prediction, iou, correct: correct === null ? null : correct === 1, blame, miss, reply }
}
