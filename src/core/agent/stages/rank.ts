import { areaFraction } from '../../geometry/box.ts'
import { PEOPLE } from '../../language/lexicon.ts'
import { readQuery } from '../../language/query.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Term } from '../trace.ts'
import { directionFit, orderFit, type Place, placeOf, relationFit } from './placement.ts'

/** A detector box that overlaps a candidate by more than this speaks for it. */
const SAME_OBJECT = 0.6
/** Candidates this close to the best logit for the noun are things of that kind, to be counted in a row. */
const SAME_KIND = 1.5

export function term({ config }: Attempt, name: Term['name'], value: number): Term {
  return { name, value, weight: config.evidence.weights[name] }
}

/** Gives each candidate the terms that need no vision-language model. A term that the query gives no cause for is left out. */
export async function rankCandidates(attempt: Attempt): Promise<void> {
  const { query, image, trace, config } = attempt
  const { subject, directions, order, relation, size, partial } = readQuery(query)
  const framed = (noun = 'person'): string => config.detector.template.replaceAll('{concept}', () => noun)
  const phrases = [query, framed(subject ?? undefined), ...(relation ? [framed(relation.landmark)] : [])]
  const boxes = trace.candidates.map(({ box }) => box)
  const scored = await attempt.models.scoreBoxes(phrases, boxes, SAME_OBJECT)
  const reply = scored.logits.map((row) => row.map((logit) => logit.toFixed(2)).join(', ')).join('\n')
  record(attempt, { stage: 'rank', role: 'detector', prompt: phrases.join('\n'), reply, thinking: null }, scored)

  const [ofQuery = [], ofNoun = [], ofLandmark = []] = scored.logits
  const places = boxes.map((box) => placeOf(box, image))
  const rivals = places.filter((_, number) => (ofNoun[number] ?? 0) > Math.max(...ofNoun) - SAME_KIND)
  const landmark = places[ofLandmark.indexOf(Math.max(...ofLandmark))]
  for (const candidate of trace.candidates) {
    const { number, box } = candidate
    const place = places[number] as Place
    const logArea = Math.log(areaFraction(box, image))
    const terms = [
      term(attempt, 'query', ofQuery[number] ?? 0),
      // The detector is much surer of people than of other things.
      subject !== null && term(attempt, PEOPLE.has(subject) ? 'person' : 'noun', ofNoun[number] ?? 0),
      directions.length > 0 &&
        term(
          attempt,
          'position',
          directions.reduce((sum, direction) => sum + directionFit(place, direction), 0),
        ),
      order && term(attempt, 'order', orderFit(place, rivals, order.place, order.from)),
      relation && landmark && term(attempt, 'relation', relationFit(place, landmark, relation.bearing)),
      term(attempt, 'size', logArea),
      size && term(attempt, 'sizeWord', size === 'big' ? logArea : -logArea),
      partial && term(attempt, 'edge', Number(place.touchesSide)),
    ]
    candidate.terms = terms.filter((each): each is Term => Boolean(each))
  }
}
