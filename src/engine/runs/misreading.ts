import type { Config } from '../../core/config/config.ts'
import type { Failure } from '../../core/errors.ts'
import { methodOf } from '../../core/methods/index.ts'
import { misreadingOf, REPLIES_TRIED } from '../../core/scoring/convention-fit.ts'
import type { Database } from '../store/database.ts'
import { loadResult } from '../store/results.ts'
import { firstLabelledAnswers } from '../store/run-samples.ts'
import { sampleInRun } from '../store/samples.ts'

/** Null unless a run's answers so far fit their labels far better under another box convention. */
export function misreadingIn(db: Database, runId: number, config: Config): Failure | null {
  const { answers } = methodOf(config)
  if (!answers || config[answers.section].keepBox) return null
  const rules = config[answers.section]
  const replies = firstLabelledAnswers(db, runId, REPLIES_TRIED).flatMap((sampleId) => {
    const { imageId, expression, truth } = sampleInRun(db, runId, sampleId)
    const trace = loadResult(db, runId, sampleId)?.trace
    const reply = trace && answers.replyIn(trace, config)
    // The text beside an agent's "no answer" is not read, and nothing can be read where there is no text.
    const isRead = reply && (reply.boxes ? reply.boxes.length > 0 : reply.text && (rules.box || reply.boxes !== null))
    return isRead && truth ? [{ reply, imageId, expression, truth, size: trace.image }] : []
  })
  return misreadingOf(replies, rules, answers.section)
}

/** After so many samples a run is looked at again: often at first, and no more once the replies that count are in. */
export function nextLook(finished: number): number {
  return finished > 2 * REPLIES_TRIED ? Number.POSITIVE_INFINITY : Math.max(finished + 3, Math.floor(finished * 1.2))
}
