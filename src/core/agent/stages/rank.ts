import { areaFraction, type Box, type Size } from '../../geometry/box.ts'
import type { Direction } from '../../language/lexicon.ts'
import { contentWords, directionOf, wordsOf } from '../../language/words.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Term } from '../trace.ts'

/** A detector box that overlaps a candidate by more than this speaks for it. */
const SAME_OBJECT = 0.6

export function term({ config }: Attempt, name: Term['name'], value: number): Term {
  return { name, value, weight: config.evidence.weights[name] }
}

function positionFit(query: string, box: Box, image: Size): number {
  const x = (box.x1 + box.x2) / 2 / image.width
  const y = (box.y1 + box.y2) / 2 / image.height
  const foot = box.y2 / image.height
  const fits: Record<Direction, number> = {
    left: 0.5 - x,
    right: x - 0.5,
    top: 0.5 - y,
    bottom: y - 0.5,
    middle: -2 * Math.abs(x - 0.5),
    front: foot / 2,
    back: -foot / 2,
  }
  const directions = new Set(wordsOf(query).flatMap((word) => directionOf(word) ?? []))
  return [...directions].reduce((sum, direction) => sum + fits[direction], 0)
}

/** Gives each candidate the terms that need no vision-language model. */
export async function rankCandidates(attempt: Attempt): Promise<void> {
  const { query, image, trace } = attempt
  const noun = contentWords(query)[0] ?? 'person'
  const phrases = [query, `a photo of a ${query}`, `a photo of a ${noun}`]
  const scored = await attempt.models.scoreBoxes(
    phrases,
    trace.candidates.map(({ box }) => box),
    SAME_OBJECT,
  )
  const reply = scored.logits.map((row) => row.map((logit) => logit.toFixed(2)).join(', ')).join('\n')
  record(attempt, { stage: 'rank', role: 'detector', prompt: phrases.join('\n'), reply, thinking: null }, scored)
  for (const candidate of trace.candidates) {
    const [bare = 0, framed = 0, named = 0] = scored.logits.map((row) => row[candidate.number])
    candidate.terms = [
      term(attempt, 'query', (bare + framed) / 2),
      term(attempt, 'noun', named),
      term(attempt, 'position', positionFit(query, candidate.box, image)),
      term(attempt, 'size', Math.log(areaFraction(candidate.box, image))),
    ]
  }
}
