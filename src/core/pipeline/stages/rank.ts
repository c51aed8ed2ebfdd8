import type { TermName } from '../../config/settings.ts'
import { area, areaFraction, type Box, iou, sharedArea, sizeOf } from '../../geometry/box.ts'
import { type ParsedExpression, parseExpression } from '../../language/expression.ts'
import type { Direction } from '../../language/lexicon.ts'
import { isPerson } from '../../language/subject.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Term } from '../trace.ts'
import { filterDetections } from './filter.ts'
import { directionFit, extremeFit, orderFit, placeOf, relationFit } from './placement.ts'
import { framed, scoreCandidates, term } from './terms.ts'

/** Shares of the image. People mostly refer to things of about the usual size, and seldom to minor ones. */
const SIZE = { least: 0.025, small: 0.04, minor: 0.06, usual: 0.2 }
const MINOR_SLOPE = 5
/** A box with more than this share of it in another is a part of that, and no rival. */
const INSIDE = 0.7
/** Candidates this close to the best logit for the noun are things of that kind, to be counted in a row. */
const SAME_KIND = 1.5
const LANDMARKS = { most: 4, threshold: 0.01, nmsOverlap: 0.3, minArea: 0, primary: 0 }

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0)
const logSizeOf = (share: number): number => Math.log(Math.max(share, SIZE.least))

function sizeFit(share: number): number {
  const logSize = logSizeOf(share)
  return -((logSize - Math.log(SIZE.usual)) ** 2) + MINOR_SLOPE * Math.min(0, logSize - Math.log(SIZE.minor))
}

/** From 1 down to 0, where only something small fits the words: size must not hide what was asked for. */
function sizeMatters(fits: number[], shares: number[], smallLead: number): number {
  const large = fits.filter((_, at) => (shares[at] as number) > SIZE.small)
  return Math.min(1, Math.max(0, 2 * (smallLead - Math.max(...fits) + Math.max(...large))))
}

function isRival(other: Box, box: Box): boolean {
  return sharedArea(other, box) < INSIDE * Math.min(area(other), area(box)) && area(other) > area(box) / 4
}

/** The landmark is looked for by itself, since it may be no candidate. Each likely box of it has a say. */
async function relationTo(
  attempt: Attempt,
  { landmark, bearing }: NonNullable<ParsedExpression['relation']>,
): Promise<(box: Box) => number> {
  const { picture, models } = attempt
  const found = await models.detect([landmark], LANDMARKS.threshold)
  const likely = filterDetections(found.detections, sizeOf(picture), LANDMARKS)
    .candidates.sort((a, b) => b.score - a.score)
    .slice(0, LANDMARKS.most)
  const reply = `${likely.length} boxes for the landmark`
  record(attempt, { stage: 'rank', role: 'detector', prompt: landmark, reply, thinking: null }, found)
  const all = sum(likely.map(({ score }) => score ** 2))
  const sideOf = (box: Box, other: Box): number =>
    iou(box, other) > 0.5 ? -1 : relationFit(placeOf(box, picture), placeOf(other, picture), bearing)
  return (box) => sum(likely.map((other) => (sideOf(box, other.box) * other.score ** 2) / all))
}

/** Gives each candidate the terms that the detector and the words allow. One that the expression has no use for is left out. */
export async function rank(attempt: Attempt): Promise<void> {
  const { query, picture, trace, config } = attempt
  const { subject, appearance, directions, order, relation, size, partial } = parseExpression(query)
  const [ofQuery = [], ofNoun = []] = await scoreCandidates(attempt, [appearance, framed(attempt, subject ?? 'person')])
  const fitToLandmark = relation && (await relationTo(attempt, relation))
  const bestNoun = Math.max(...ofNoun)
  const rows = trace.candidates.map((candidate, at) => ({
    candidate,
    place: placeOf(candidate.box, picture),
    share: areaFraction(candidate.box, sizeOf(picture)),
    whole: ofQuery[at] ?? 0,
    noun: ofNoun[at] ?? 0,
  }))
  const fits = rows.map(({ whole, noun }) => (whole + noun) / 2)
  const shares = rows.map(({ share }) => share)
  const sizeWeight = subject === null ? 1 : sizeMatters(fits, shares, config.evidence.smallLead)

  for (const { candidate, place, share, whole, noun } of rows) {
    const rivals = rows
      .filter((other) => isRival(other.candidate.box, candidate.box))
      .map((other) => ({ ...other.place, likeness: Math.exp(other.noun - bestNoun) }))
    const ofItsKind = rivals.filter(({ likeness }) => Math.log(likeness) > -SAME_KIND)
    const overDirections = (name: TermName, fit: (direction: Direction) => number): Term | false =>
      directions.length > 0 && term(attempt, name, sum(directions.map(fit)))
    const terms = [
      term(attempt, 'query', whole),
      // The detector is much surer of people than of other things.
      term(attempt, subject !== null && isPerson(subject) ? 'person' : 'noun', noun),
      subject !== null && term(attempt, 'kind', Math.min(0, noun - bestNoun + 1)),
      term(attempt, 'object', Math.log(Math.max(candidate.score, Number.EPSILON))),
      overDirections('position', (direction) => directionFit(place, direction)),
      overDirections('extreme', (direction) => extremeFit(place, rivals, direction)),
      order && term(attempt, 'order', orderFit(place, ofItsKind, order.place, order.from)),
      fitToLandmark && term(attempt, 'relation', fitToLandmark(candidate.box)),
      term(attempt, 'size', sizeWeight * sizeFit(share)),
      size && term(attempt, 'sizeWord', (size === 'big' ? 1 : -1) * logSizeOf(share)),
      partial && term(attempt, 'edge', Number(place.touchesSide)),
    ]
    candidate.terms = terms.filter((each): each is Term => !!each)
  }
}
