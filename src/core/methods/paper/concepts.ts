import { fill } from '../../config/prompts.ts'
import { contentWords, wordsOf } from '../../language/words.ts'
import { type Attempt, ask, isEmbedded } from '../../pipeline/attempt.ts'
import { readConcepts } from '../../pipeline/replies.ts'
import { conceptsFromWords } from '../../pipeline/stages/propose.ts'

export async function askForConcepts(attempt: Attempt): Promise<string[]> {
  const { config, query, trace } = attempt
  const template = config.concepts.useCaption ? config.prompts.concepts : config.prompts.conceptsWithoutCaption
  const prompt = fill(template, { query, caption: trace.caption ?? '' })
  const concepts = readConcepts(await ask(attempt, { stage: 'concepts', role: 'reasoner', wants: 'list', prompt }))
  const mayFallBack = config.concepts.fallback ?? isEmbedded(attempt, 'reasoner')
  if (!mayFallBack || mentionsSubject(concepts, query)) return concepts
  trace.notes.push({
    stage: 'concepts',
    text: "The reasoner gave no usable concepts, so the expression's content words stand in.",
  })
  return conceptsFromWords(query)
}

/** A small model often copies the worked example or the whole expression. */
function mentionsSubject(concepts: string[], query: string): boolean {
  const [subject] = contentWords(query)
  return concepts.some((concept) => wordsOf(concept).length <= 2 && wordsOf(concept).at(-1) === subject)
}
