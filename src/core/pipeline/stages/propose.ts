import { parseExpression } from '../../language/expression.ts'
import { respell } from '../../language/spelling.ts'
import { contentWords } from '../../language/words.ts'
import type { Attempt } from '../attempt.ts'
import type { Course, Step } from '../method.ts'
import { DETECTION_STEPS, findCandidates, findEverydayObjects } from './detect.ts'

import { steadyView } from './views.ts'

/** Many expressions name a person only by their clothes or place. */
export function conceptsFromWords(query: string): string[] {
  return [...new Set([...contentWords(query), 'person'])]
}

/** The subject may be two words, or one that is seldom a noun. */
function conceptsWithSubject(query: string): string[] {
  return [...new Set([parseExpression(query).subject ?? [], conceptsFromWords(query)].flat())]
}

export const WORD_STEPS: Step[] = [{ stage: 'concepts' }, ...DETECTION_STEPS]

/** Candidates with no chat call: the concepts are the expression's words. False when there are none. */
export async function proposeFromWords(attempt: Attempt, { enter, given }: Course): Promise<boolean> {
  const { config, query, trace } = attempt
  const { text, mended } = respell(query)
  if (mended.length > 0) {
    const readings = mended.map(([typed, meant]) => `“${typed}” as “${meant}”`)
    trace.notes.push({ stage: 'concepts', text: `Read ${[...new Set(readings)].join(', ')}.` })
  }
  trace.concepts = given.concepts ?? conceptsWithSubject(text)
  if (trace.concepts.length === 0) return false

  enter('detect')
  await steadyView(attempt)
  const { threshold, fallbackThreshold } = config.detector
  const { concepts } = trace
  const search = async (least: number): Promise<void> =>
    findCandidates(attempt, concepts, least, { others: await findEverydayObjects(attempt, least) })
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
