import type { GivenAnswer } from '../../contract/series.ts'
import type { Database } from '../store/database.ts'
import { sampleRows } from '../store/export-rows.ts'
import { answerMasksOf } from '../store/mask-scores.ts'
import { findRun } from '../store/runs.ts'

/** The stages whose reply is the answer. The others' replies are steps on the way. */
const ANSWERING = ['answer', 'agent', 'select']

/** Null where the run lacks the sample. */
export function givenAnswerOf(db: Database, runId: number, sampleId: number): GivenAnswer | null {
  const [{ result, details } = { result: null, details: null }] = [...sampleRows(db, [sampleId], runId)]
  if (!result) return null
  const { outcome, prediction, correct, blame, miss } = result
  const hasOverlap = findRun(db, runId).rule !== 'point' && prediction.some(({ isPoint }) => !isPoint)
  const iou = hasOverlap ? result.iou : null
  const call = details?.calls.findLast(({ stage }) => ANSWERING.includes(stage))
  const reply = [call?.thinking, call?.reply].filter(Boolean).join('\n\n') || null
  const masks = answerMasksOf(db, runId, sampleId)
  return { outcome, prediction, iou, correct: correct === null ? null : correct === 1, blame, miss, reply, masks }
}
