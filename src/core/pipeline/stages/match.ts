import type { TermName } from '../../config/settings.ts'
import { areaFraction, type Box, sizeOf } from '../../geometry/box.ts'
import { parseExpression } from '../../language/expression.ts'
import { HUES } from '../../language/lexicon.ts'
import { hueOf, wordsOf } from '../../language/words.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Look } from '../ports.ts'
import { type Candidate, sumOfTerms } from '../trace.ts'
import { logSumOf, tableOf, term } from './terms.ts'

/** Of a box's width and height, on each side of it. */
const SURROUNDINGS = 0.2
/** Shares of the image. A larger crop is hardly a closer look, and a smaller one is hardly seen in the whole. */
const CROP = { largest: 0.5, tiny: 0.05 }

/** The logits by finalist, and then by phrase. */
export async function match(
  attempt: Attempt,
  finalists: Candidate[],
  phrases: readonly string[],
  look: Look,
): Promise<number[][]> {
  const boxes = finalists.map(({ box }) => box)
  const matched = await attempt.models.match([...phrases], boxes, look)
  const call = { prompt: phrases.join('\n'), reply: tableOf(matched.logits), thinking: null }
  record(attempt, { stage: 'check', role: 'matcher', ...call }, matched)
  return boxes.map((_, at) => matched.logits.map((row) => row[at] as number))
}

function surroundingsOf({ x1, y1, x2, y2 }: Box, picture: Box): Box {
  const [x, y] = [SURROUNDINGS * (x2 - x1), SURROUNDINGS * (y2 - y1)]
  return {
    x1: Math.max(picture.x1, Math.floor(x1 - x)),
    y1: Math.max(picture.y1, Math.floor(y1 - y)),
    x2: Math.min(picture.x2, Math.ceil(x2 + x)),
    y2: Math.min(picture.y2, Math.ceil(y2 + y)),
  }
}

/** Each crop must be encoded, which is most of the method's time. Where one would tell little, the whole image stands in. */
function windowsOf(attempt: Attempt, finalists: Candidate[], inScene: number[], whole: Box): Box[] {
  const { margin, weights } = attempt.config.evidence
  const expected = finalists.map(
    ({ terms = [] }, at) => sumOfTerms(terms) + (weights.crop + weights.scene) * (inScene[at] ?? 0),
  )
  return finalists.map(({ box }, at) => {
    const crop = surroundingsOf(box, whole)
    const share = areaFraction(crop, sizeOf(whole))
    const isClose = Math.max(...expected) - (expected[at] as number) <= margin / 2
    return share < CROP.tiny || (isClose && share <= CROP.largest) ? crop : whole
  })
}

/** Scores the expression against each finalist twice: in the whole image, and close up with its surroundings. */
export async function matchInContext(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  const { picture: whole } = attempt
  const query = parseExpression(attempt.query).appearance.toLowerCase()
  const fitIn = async (windows: Box[]): Promise<number[]> =>
    (await match(attempt, finalists, [query], { windows, focused: true })).flat()
  const add = (name: TermName, values: number[]): void => {
    for (const [at, { terms }] of finalists.entries()) terms?.push(term(attempt, name, values[at] ?? 0))
  }
  const inScene = await fitIn(finalists.map(() => whole))
  const close = windowsOf(attempt, finalists, inScene, whole)
  for (const [at, candidate] of finalists.entries()) candidate.view ??= { kind: 'crop', box: close[at] as Box }
  add('crop', close.every((window) => window === whole) ? inScene : await fitIn(close))
  add('scene', inScene)

  // A later colour is often another thing's.
  const named = wordsOf(query).map(hueOf).find(Boolean)
  if (!named) return
  const ofHues = await match(attempt, finalists, HUES, { windows: close, focused: false })
  add(
    'colour',
    ofHues.map((logits) => (logits[HUES.indexOf(named)] as number) - logSumOf(logits)),
  )
}
