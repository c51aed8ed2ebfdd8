import type { Config } from '../../config/config.ts'
import type { Edition } from '../../config/editions.ts'
import type { Attempt } from '../attempt.ts'
import type { Course, Step } from '../method.ts'
import { askForConcepts, conceptsFromWords, conceptsWithSubject } from './concepts.ts'
import { askForCaption } from './describe.ts'
import { DETECTION_STEPS, findCandidates, findEverydayObjects } from './detect.ts'

/** The paper's stages 1 to 4. */
export function planProposal({ concepts }: Config): Step[] {
  return [
    { stage: 'caption', models: ['captioner'], prompts: ['caption'] },
    {
      stage: 'concepts',
      models: ['reasoner'],
      settings: ['concepts'],
      prompts: [concepts.useCaption ? 'concepts' : 'conceptsWithoutCaption'],
    },
    ...DETECTION_STEPS,
  ]
}

/** False when they leave no candidate. */
export async function proposeCandidates(attempt: Attempt, { enter, given }: Course): Promise<boolean> {
  const { config, trace } = attempt
  enter('caption')
  trace.caption = given.caption ?? (await askForCaption(attempt))

  enter('concepts')
  trace.concepts = given.concepts ?? (await askForConcepts(attempt))
  if (trace.concepts.length === 0) return false

  enter('detect')
  await findCandidates(attempt, trace.concepts, config.detector.threshold)
  return trace.candidates.length > 0
}

export const WORD_STEPS: Step[] = [{ stage: 'concepts' }, ...DETECTION_STEPS]

/** Candidates with no chat call: the concepts are the query's words. False when there are none. */
export async function proposeFromWords(attempt: Attempt, { enter, given }: Course, edition: Edition): Promise<boolean> {
  const { config, query, trace } = attempt
  trace.concepts = given.concepts ?? (edition === 1 ? conceptsFromWords(query) : conceptsWithSubject(query))
  if (trace.concepts.length === 0) return false

  enter('detect')
  const { threshold, fallbackThreshold } = config.detector
  const { concepts } = trace
  const search = async (least: number): Promise<void> =>
    findCandidates(attempt, concepts, least, { others: edition === 1 ? [] : await findEverydayObjects(attempt, least) })
  await search(threshold)
  if (trace.candidates.length === 0 && fallbackThreshold < threshold) {
    trace.notes.push({
      stage: 'detect',
      text: `No candidate at ${threshold}, so the threshold was lowered to ${fallbackThreshold}.`,
    })
    await search(fallbackThreshold)
  }
  return trace.candidates.length > 0
}
