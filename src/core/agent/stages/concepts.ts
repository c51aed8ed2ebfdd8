import { contentWords, wordsOf } from '../../language/words.ts'
import { type Attempt, ask, isEmbedded } from '../attempt.ts'
import { fill } from '../prompts.ts'
import { readConcepts } from '../replies.ts'

/** Many expressions name a person only by their clothes or place. */
export function conceptsFromWords(query: string): string[] {
  return [...new Set([...contentWords(query), 'person'])]
}

export async function askForConcepts(attempt: Attempt): Promise<string[]> {
  const { config, query, trace } = attempt
  const template = config.concepts.useCaption ? config.prompts.concepts : config.prompts.conceptsWithoutCaption
  const prompt = fill(template, { query, caption: trace.caption ?? '' })
  const concepts = readConcepts(await ask(attempt, { stage: 'concepts', role: 'reasoner', wants: 'list', prompt }))
  if (!isEmbedded(attempt, 'reasoner') || mentionsSubject(concepts, query)) return concepts
  trace.notes.push({
    stage: 'concepts',
    text: "The embedded model gave no usable concepts, so the query's content words stand in.",
  })
  return conceptsFromWords(query)
}

/** The embedded model often copies the worked example or the whole query. */
function mentionsSubject(concepts: string[], query: string): boolean {
  const [subject] = contentWords(query)
  return concepts.some((concept) => wordsOf(concept).length <= 2 && wordsOf(concept).at(-1) === subject)
}
