import { MousePointerClick } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Card } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { routes } from '../../routes.ts'
import { EmptyState, LinkButton } from '../../ui/index.ts'
import { ReviewPanel } from '../review/ReviewPanel.tsx'
import { MoreLikeThis } from './MoreLikeThis.tsx'
import { CardFacts, CardImage } from './SampleCard.tsx'

interface Props {
  card: Card | undefined
  filter: SampleFilter
}

/** The sample under the cursor, with its tags and note. */
export function Inspector({ card, filter }: Props): ReactNode {
  return (
    <aside className="inspector stack" aria-label="Current sample">
      {card ? (
        <>
          <div className="inspector-image">
            <CardImage card={card} thumbnailSize={640} />
          </div>
          <h2>{card.expression}</h2>
          <CardFacts card={card} />
          <ReviewPanel sampleId={card.id} runId={filter.run} isBesideGrid />
          <LinkButton href={routes.sample(card.id, filter)}>
            {filter.run ? 'Open the trace' : 'Open the sample'}
          </LinkButton>
          {card.hasImage && <MoreLikeThis sampleId={card.id} filter={filter} />}
        </>
      ) : (
        <EmptyState icon={MousePointerClick} title="No sample chosen">
          Click a sample or press an arrow key.
        </EmptyState>
      )}
    </aside>
  )
}
