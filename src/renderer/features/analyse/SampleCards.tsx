import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { SampleCard } from '../../../contract/compare.ts'
import { imageUrl, orpc } from '../../api.ts'
import { Checkbox, formatCount, IconButton, Loaded } from '../../ui/index.ts'
import { type StyledBox, styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'
import './analyse.css'

const PAGE = 12

interface Props {
  sampleIds: readonly number[]
  runIds: number[]
  hrefOf(sampleId: number): string
  /** Drawn over the truth. */
  boxesOf(card: SampleCard): StyledBox[]
  footOf(card: SampleCard): ReactNode
  /** Gives each a box to tick. */
  ticks?: { ids: readonly number[]; most: number; onChange(ids: number[]): void }
  /** Beside the pager. */
  children?: ReactNode
}

/** Thumbnails of any list of samples, a page at a time. */
export function SampleCards({ sampleIds, runIds, hrefOf, boxesOf, footOf, ticks, children }: Props): ReactNode {
  const [wanted, setStart] = useState(0)
  const start = wanted < sampleIds.length ? wanted : 0
  const page = sampleIds.slice(start, start + PAGE)
  const cards = useQuery({
    ...orpc.compare.cards.queryOptions({ input: { runIds, sampleIds: page } }),
    placeholderData: keepPreviousData,
  })
  const isLast = start + PAGE >= sampleIds.length
  return (
    <div className="stack">
      <div className="row wrap">
        <div className="row wrap grow">{children}</div>
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          isDisabled={start === 0}
          onPress={() => setStart(start - PAGE)}
        />
        <span className="muted number">
          {formatCount(start + 1)} to {formatCount(start + page.length)} of {formatCount(sampleIds.length)}
        </span>
        <IconButton icon={ChevronRight} label="Next page" isDisabled={isLast} onPress={() => setStart(start + PAGE)} />
      </div>
      <Loaded query={cards}>
        {(loaded) => (
          <ul className="listed-samples" aria-label="Samples">
            {loaded.map((card) => (
              <li key={card.id}>
                <Link href={hrefOf(card.id)}>
                  <span className="listed-picture">
                    <Overlay
                      src={card.imageId ? imageUrl(card.imageId, card.size ? 384 : undefined) : null}
                      size={card.size}
                      boxes={[
                        ...styledBoxes(card.otherObjects, 'other-object'),
                        ...styledBoxes(card.truth, 'truth'),
                        ...boxesOf(card),
                      ]}
                    />
                  </span>
                  <span className="truncate" title={card.expression}>
                    {card.expression}
                  </span>
                  <span className="row wrap small">{footOf(card)}</span>
                </Link>
                {ticks && (
                  <Checkbox
                    className="listed-tick"
                    aria-label={`Put “${card.expression}” in the panel`}
                    isSelected={ticks.ids.includes(card.id)}
                    isDisabled={ticks.ids.length >= ticks.most && !ticks.ids.includes(card.id)}
                    onChange={(isTicked) =>
                      ticks.onChange(isTicked ? [...ticks.ids, card.id] : ticks.ids.filter((id) => id !== card.id))
                    }
                  />
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </div>
  )
}
