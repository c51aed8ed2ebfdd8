import { Ban, Check, Eye, Pencil, StickyNote } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { Card } from '../../../contract/browse.ts'
import type { Tag } from '../../../contract/review.ts'
import { isClick } from '../../../core/geometry/box.ts'
import { imageUrl } from '../../api.ts'
import { useLabels } from '../../labels-in-use.ts'
import { Badge, formatDecimal, MISS_TEXT, Verdict } from '../../ui/index.ts'
import { styledBoxes, withMasks } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'

export function CardImage({ card, thumbnailSize }: { card: Card; thumbnailSize: number }): ReactNode {
  // The solid box is the one that the verdict rests on.
  const isSource = useLabels() === 'source'
  const [inUse, other] =
    isSource && card.replacedTruth ? [card.replacedTruth, card.truth] : [card.truth, card.replacedTruth]
  return (
    <Overlay
      // Without the image's size, only the whole image says where its boxes lie.
      src={card.hasImage ? imageUrl(card.imageId, card.size ? thumbnailSize : undefined) : null}
      size={card.size}
      boxes={[
        ...styledBoxes(other, 'source'),
        ...styledBoxes(card.also, isSource ? 'source' : 'truth'),
        ...styledBoxes(card.result?.otherObject && [card.result.otherObject], 'other-object'),
        ...withMasks(styledBoxes(inUse, 'truth'), [card.segmentation]),
        ...withMasks(styledBoxes(card.result?.prediction, 'prediction'), card.result?.masks?.drawn),
      ]}
    />
  )
}

export function CardFacts({ card }: { card: Card }): ReactNode {
  const { result, truth } = card
  const marks = [
    [card.excluded, Ban, 'Excluded'],
    [card.corrected, Pencil, 'Corrected'],
    [card.noted, StickyNote, 'Has a note'],
    [card.reviewed, Eye, 'Reviewed'],
  ] as const
  return (
    <div className="card-facts">
      {result ? <Verdict result={result} /> : <span className="truncate">{card.sourceId}</span>}
      {result?.masks?.iou != null ? (
        <span className="number" title={`The mask's IoU. That of the box is ${formatDecimal(result.iou ?? 0)}.`}>
          Mask {formatDecimal(result.masks.iou)}
        </span>
      ) : (
        result?.iou != null &&
        !isClick(result.prediction[0]) && <span className="number">IoU {formatDecimal(result.iou)}</span>
      )}
      {truth?.length === 0 && <Badge>No target</Badge>}
      {!result && truth === null && <Badge>Unlabelled</Badge>}
      <span className="grow" />
      {marks.map(
        ([isSet, Icon, label]) =>
          isSet && (
            <span key={label} className="card-mark" role="img" aria-label={label} title={label}>
              <Icon aria-hidden />
            </span>
          ),
      )}
    </div>
  )
}

interface Props {
  card: Card
  href: string
  tags: readonly Tag[]
  thumbnailSize: number
}

export const SampleCard = memo(({ card, href, tags, thumbnailSize }: Props): ReactNode => {
  const { result } = card
  const expression = (useLabels() === 'source' && card.replacedExpression) || card.expression
  // Where no stage is to blame, the verdict names the miss.
  const miss = result?.miss && result.miss !== 'no-box' && result.blame !== 'wrong-box' && MISS_TEXT[result.miss]
  return (
    <>
      <a className="card-link" href={href} tabIndex={-1} draggable={false}>
        <span className="card-image">
          <CardImage card={card} thumbnailSize={thumbnailSize} />
          <span className="card-tags">
            {miss && <Badge title={miss.meaning}>{miss.label}</Badge>}
            {tags
              .filter(({ id }) => card.tagIds.includes(id))
              .map(({ id, name, colour }) => (
                <Badge key={id} colour={colour}>
                  {name}
                </Badge>
              ))}
          </span>
        </span>
        <span className="card-expression" title={expression}>
          {expression}
        </span>
      </a>
      <CardFacts card={card} />
      <span className="card-tick" title="Select" aria-hidden>
        <Check />
      </span>
    </>
  )
})
