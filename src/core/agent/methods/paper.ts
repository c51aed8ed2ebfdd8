import type { Attempt } from '../attempt.ts'
import type { Given, Oracle } from '../ports.ts'
import { askForConcepts } from '../stages/concepts.ts'
import { applyOracle, askForCaption, describeCandidates } from '../stages/describe.ts'
import { findCandidates } from '../stages/detect.ts'
import { selectCandidate } from '../stages/select.ts'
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

  enter('describe')
  await describeCandidates(attempt, given.descriptions)
  if (config.oracle && oracle) await applyOracle(attempt, oracle)

  enter('select')
  trace.selection = await selectCandidate(attempt)
}
