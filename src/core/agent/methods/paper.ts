import type { Attempt } from '../attempt.ts'
import type { Given, Oracle } from '../ports.ts'
import { checkFinalists } from '../stages/check.ts'
import { askForConcepts } from '../stages/concepts.ts'
import { applyOracle, askForCaption, describeCandidates } from '../stages/describe.ts'
import { findCandidates } from '../stages/detect.ts'
import { rankCandidates } from '../stages/rank.ts'
import { selectCandidate } from '../stages/select.ts'
import { finalistsOf } from '../stages/weigh.ts'
import type { Stage } from '../trace.ts'

export async function groundAsInPaper(
  attempt: Attempt,
  enter: (stage: Stage) => void,
  given: Given,
  oracle?: Oracle,
): Promise<void> {
  const { config, trace } = attempt
  enter('caption')
  trace.caption = given.caption ?? (await askForCaption(attempt))

  enter('concepts')
  trace.concepts = given.concepts ?? (await askForConcepts(attempt))
  if (trace.concepts.length === 0) return

  enter('detect')
  await findCandidates(attempt, trace.concepts, config.detector.threshold)
  if (trace.candidates.length === 0) return

  if (config.select.form !== 'marks') {
    enter('describe')
    await describeCandidates(attempt, given.descriptions)
    if (config.oracle && oracle) await applyOracle(attempt, oracle)
  }

  if (config.select.evidence) {
    enter('rank')
    await rankCandidates(attempt)
    enter('check')
    await checkFinalists(attempt, finalistsOf(attempt))
  }

  enter('select')
  trace.selection = await selectCandidate(attempt)
}
