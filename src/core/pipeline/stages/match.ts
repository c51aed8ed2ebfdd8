import { type Box, clip, fromXyxy, type Size } from '../../geometry/box.ts'
import { wordsOf } from '../../language/words.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Look } from '../ports.ts'
import type { Candidate, Term } from '../trace.ts'
import { logSumOf, tableOf, term } from './terms.ts'

const HUES = 'red orange yellow green blue purple pink brown black white gray'.split(' ')
/** Of a box's width and height, on each side of it. */
const SURROUNDINGS = 0.2

const huesIn = (query: string): string[] =>
  wordsOf(query.replaceAll('grey', 'gray')).filter((word) => HUES.includes(word))

/** The logits by finalist, and then by phrase. */
async function match(attempt: Attempt, finalists: Candidate[], phrases: string[], look?: Look): Promise<number[][]> {
  const boxes = finalists.map(({ box }) => box)
  const matched = await attempt.models.match(phrases, boxes, look)
  const call = { prompt: phrases.join('\n'), reply: tableOf(matched.logits), thinking: null }
  record(attempt, { stage: 'check', role: 'matcher', ...call }, matched)
  return boxes.map((_, at) => matched.logits.map((row) => row[at] as number))
}

/** The mean log-probability of the named hues among them all. */
function colourFit(ofHues: number[], named: string[]): number {
  return named.reduce((sum, hue) => sum + (ofHues[HUES.indexOf(hue)] as number), 0) / named.length - logSumOf(ofHues)
}

/** Edition 2 scores the query against each finalist's bare crop. */
export async function matchCrops(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  const query = attempt.query.toLowerCase()
  const named = huesIn(query)
  const logits = await match(attempt, finalists, named.length > 0 ? [query, ...HUES] : [query])
  for (const [at, candidate] of finalists.entries()) {
    const [ofQuery = 0, ...ofHues] = logits[at] ?? []
    candidate.view ??= { kind: 'crop', box: candidate.box }
    candidate.terms?.push(term(attempt, 'crop', ofQuery))
    if (ofHues.length > 0) candidate.terms?.push(term(attempt, 'colour', colourFit(ofHues, named)))
  }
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
  const add = (name: Term['name'], values: number[]): void => {
    for (const [at, { terms }] of finalists.entries()) terms?.push(term(attempt, name, values[at] ?? 0))
  }
  for (const [at, candidate] of finalists.entries()) candidate.view ??= { kind: 'crop', box: close[at] as Box }
  add('crop', (await match(attempt, finalists, [query], { windows: close, focused: true })).flat())
  add('scene', (await match(attempt, finalists, [query], { windows: whole, focused: true })).flat())

  // A later colour is often another thing's.
  const named = huesIn(query).slice(0, 1)
  if (named.length === 0) return
  const ofHues = await match(attempt, finalists, HUES, { windows: close, focused: false })
  add(
    'colour',
    ofHues.map((logits) => colourFit(logits, named)),
  )
}
