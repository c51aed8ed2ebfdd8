import type { TermName } from '../../config/settings.ts'
import { type Box, clip, fromXyxy, type Size } from '../../geometry/box.ts'
import { wordsOf } from '../../language/words.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Look } from '../ports.ts'
import type { Candidate } from '../trace.ts'
import { logSumOf, tableOf, term } from './terms.ts'

const HUES = 'red orange yellow green blue purple pink brown black white gray'.split(' ')
/** Of a box's width and height, on each side of it. */
const SURROUNDINGS = 0.2

const firstHueIn = (query: string): string | undefined =>
  wordsOf(query.replaceAll('grey', 'gray')).find((word) => HUES.includes(word))

/** The logits by finalist, and then by phrase. */
async function match(attempt: Attempt, finalists: Candidate[], phrases: string[], look: Look): Promise<number[][]> {
  const boxes = finalists.map(({ box }) => box)
  const matched = await attempt.models.match(phrases, boxes, look)
  const call = { prompt: phrases.join('\n'), reply: tableOf(matched.logits), thinking: null }
  record(attempt, { stage: 'check', role: 'matcher', ...call }, matched)
  return boxes.map((_, at) => matched.logits.map((row) => row[at] as number))
}

function surroundingsOf({ x1, y1, x2, y2 }: Box, image: Size): Box {
  const [x, y] = [SURROUNDINGS * (x2 - x1), SURROUNDINGS * (y2 - y1)]
  return clip(fromXyxy([Math.floor(x1 - x), Math.floor(y1 - y), Math.ceil(x2 + x), Math.ceil(y2 + y)]), image)
}

/** Scores the query against each finalist twice: close up with its surroundings, and in the whole picture. */
export async function matchInContext(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  const { image } = attempt
  const query = attempt.query.toLowerCase()
  const close = finalists.map(({ box }) => surroundingsOf(box, image))
  const whole = finalists.map(() => fromXyxy([0, 0, image.width, image.height]))
  const add = (name: TermName, values: number[]): void => {
    for (const [at, { terms }] of finalists.entries()) terms?.push(term(attempt, name, values[at] ?? 0))
  }
  for (const [at, candidate] of finalists.entries()) candidate.view ??= { kind: 'crop', box: close[at] as Box }
  add('crop', (await match(attempt, finalists, [query], { windows: close, focused: true })).flat())
  add('scene', (await match(attempt, finalists, [query], { windows: whole, focused: true })).flat())

  // A later colour is often another thing's.
  const named = firstHueIn(query)
  if (!named) return
  const ofHues = await match(attempt, finalists, HUES, { windows: close, focused: false })
  add(
    'colour',
    ofHues.map((logits) => (logits[HUES.indexOf(named)] as number) - logSumOf(logits)),
  )
}
