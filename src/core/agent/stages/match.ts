import { wordsOf } from '../../language/words.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Candidate } from '../trace.ts'
import { tableOf, term } from './terms.ts'

const HUES = 'red orange yellow green blue purple pink brown black white gray'.split(' ')

/** Scores the query against each finalist's crop. A named colour is also weighed against the other colours. */
export async function matchFinalists(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  const query = attempt.query.toLowerCase()
  const named = wordsOf(query.replaceAll('grey', 'gray')).filter((word) => HUES.includes(word))
  const phrases = named.length > 0 ? [query, ...HUES] : [query]
  const boxes = finalists.map(({ box }) => box)
  const matched = await attempt.models.match(phrases, boxes)
  const call = { prompt: phrases.join('\n'), reply: tableOf(matched.logits), thinking: null }
  record(attempt, { stage: 'check', role: 'matcher', ...call }, matched)

  for (const [at, candidate] of finalists.entries()) {
    const [ofQuery = 0, ...ofHues] = matched.logits.map((row) => row[at] as number)
    candidate.view ??= { kind: 'crop', box: candidate.box }
    candidate.terms?.push(term(attempt, 'crop', ofQuery))
    if (ofHues.length === 0) continue
    const ofAny = Math.log(ofHues.reduce((sum, logit) => sum + Math.exp(logit), 0))
    const ofNamed = named.reduce((sum, hue) => sum + (ofHues[HUES.indexOf(hue)] as number), 0) / named.length
    candidate.terms?.push(term(attempt, 'colour', ofNamed - ofAny))
  }
}
