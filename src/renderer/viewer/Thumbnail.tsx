import type { ReactNode } from 'react'
import type { SampleCard } from '../../contract/compare.ts'
import { imageUrl } from '../api.ts'
import { type StyledBox, styledBoxes, withMasks } from './BoxMark.tsx'
import { Overlay } from './Overlay.tsx'

/** A sample's image with its ground truth, the objects found in its place, and these boxes. */
export function Thumbnail({ card, boxes }: { card: SampleCard; boxes: readonly StyledBox[] }): ReactNode {
  return (
    <span className="listed-image">
      <Overlay
        src={card.imageId ? imageUrl(card.imageId, card.size ? 384 : undefined) : null}
        size={card.size}
        boxes={[
          ...styledBoxes(card.otherObjects, 'other-object'),
          ...withMasks(styledBoxes([...(card.truth ?? []), ...card.also], 'truth'), [card.segmentation]),
          ...boxes,
        ]}
      />
    </span>
  )
}
