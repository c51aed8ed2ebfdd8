import type { Attempt } from '../attempt.ts'
import type { Config } from '../config.ts'
import type { Course, Step } from '../method.ts'
import { askForConcepts } from './concepts.ts'
import { askForCaption } from './describe.ts'
import { DETECTION_STEPS, findCandidates } from './detect.ts'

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
