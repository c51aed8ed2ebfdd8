import { areaFraction } from '../../geometry/box.ts'
import { PEOPLE } from '../../language/lexicon.ts'
import { readQuery } from '../../language/query.ts'
import type { Attempt } from '../attempt.ts'
import type { Term } from '../trace.ts'
import { directionFit, orderFit, type Place, placeOf, relationFit } from './placement.ts'
import { framed, SAME_KIND, scoreCandidates, term } from './terms.ts'

/** Gives each candidate the terms that need no vision-language model. A term that the query gives no cause for is left out. */
export async function rankAsInEdition1(attempt: Attempt): Promise<void> {
  const { query, image, trace } = attempt
  const { subject, directions, order, relation, size, partial } = readQuery(query, 1)
  const nouns = [subject ?? 'person', ...(relation ? [relation.landmark] : [])]
  const phrases = [query, ...nouns.map((noun) => framed(attempt, noun))]
  const [ofQuery = [], ofNoun = [], ofLandmark = []] = await scoreCandidates(attempt, phrases)
  const places = trace.candidates.map(({ box }) => placeOf(box, image))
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
