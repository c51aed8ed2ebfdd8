import { areaFraction, sizeOf, toXyxy } from '../../geometry/box.ts'
import { parseExpression } from '../../language/expression.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Step } from '../method.ts'
import type { Detection } from '../ports.ts'
import { filterDetections } from './filter.ts'
import { tilesOf, withTiles } from './tiles.ts'

export const DETECTION_STEPS: Step[] = [
  { stage: 'detect', models: ['detector'] },
  { stage: 'filter', settings: ['filter'] },
]

/** Everyday kinds, not a dataset's. Their boxes are whole objects, and stand in when an expression names its target oddly or not at all. */
const EVERYDAY =
  `person animal dog cat horse bird vehicle car bike boat furniture chair sofa bed table food fruit vegetable
  cake sandwich plate bowl cup bottle bag toy plant screen appliance book sign object`.split(/\s+/)

/** A noun with no box of this score has not been found. */
const CLEAR_SCORE = 0.1

interface Search {
  /** The concepts that name the target itself. Those of the expression's subject, unless given. */
  asked?: string[]
  /** Boxes from elsewhere, to filter with those found. */
  others?: Detection[]
}

function subjectsAmong(concepts: string[], query: string): string[] {
  const { subject } = parseExpression(query)
  return concepts.filter((concept) => concept === subject || concept === subject?.split(' ').at(-1))
}

async function detect(attempt: Attempt, concepts: string[], threshold: number, least: number): Promise<Detection[]> {
  const found = await attempt.models.detect(concepts, least)
  const reply = `${found.detections.filter(({ score }) => score >= threshold).length} boxes at ${threshold} or more`
  record(attempt, { stage: 'detect', role: 'detector', prompt: concepts.join(', '), reply, thinking: null }, found)
  return found.detections
}

/** Stages 3 and 4. Outside a benchmark, what was asked for passes at any size, and is looked for in tiles if need be. */
export async function findCandidates(
  attempt: Attempt,
  concepts: string[],
  threshold: number,
  { asked = subjectsAmong(concepts, attempt.query), others = [] }: Search = {},
): Promise<void> {
  const { config, picture, trace } = attempt
  const spared = config.filter.benchmark ? [] : asked
  const least = Math.min(threshold, config.detector.recordThreshold)
  let found = await detect(attempt, concepts, threshold, least)
  const clear = Math.max(CLEAR_SCORE, threshold)
  const isFound = found.some(({ concept, score }) => spared.includes(concept) && score >= clear)
  const tiles = tilesOf(picture)
  if (spared.length > 0 && !isFound && tiles.length > 0 && !trace.tiles) {
    trace.tiles = tiles
    trace.notes.push({
      stage: 'detect',
      text: `No “${spared[0]}” was clear in the whole image, so it was searched in ${tiles.length} tiles too.`,
    })
    attempt.models = withTiles(attempt.models, tiles, picture)
    found = await detect(attempt, concepts, threshold, least)
  }
  const rules = { ...config.filter, threshold, spared }
  Object.assign(trace, { threshold }, filterDetections([...found, ...others], sizeOf(picture), rules))
}

/** The large objects of the image, each under its likeliest kind. One stored call serves all its queries. */
export async function findEverydayObjects(attempt: Attempt, threshold: number): Promise<Detection[]> {
  const { config, picture } = attempt
  const large = (await detect(attempt, EVERYDAY, threshold, threshold))
    .filter(({ box, score }) => score >= threshold && areaFraction(box, sizeOf(picture)) >= config.filter.minArea)
    .sort((a, b) => a.score - b.score)
  return [...new Map(large.map((found) => [toXyxy(found.box).join(), found])).values()]
}
