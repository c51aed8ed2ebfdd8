import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { SampleCard } from '../../../contract/compare.ts'
import { orpc } from '../../api.ts'
import { Button, Checkbox, formatCount, IconButton, Loaded } from '../../ui/index.ts'
import type { StyledBox } from '../../viewer/BoxMark.tsx'
import { Thumbnail } from '../../viewer/Thumbnail.tsx'
import './analyse.css'

const PAGE = 24

interface Props {
  sampleIds: readonly number[]
  runIds: number[]
  hrefOf(sampleId: number): string
  /** Drawn over the truth. */
  boxesOf(card: SampleCard): StyledBox[]
  footOf(card: SampleCard): ReactNode
  /** Gives each a box to tick. */
  ticks?: { ids: readonly number[]; most: number; onChange(ids: number[]): void }
  /** Only so many show until the rest is asked for. */
  atFirst?: number
  /** Beside the pager. */
  children?: ReactNode
}

/** Thumbnails of any list of samples, a page at a time. */
export function SampleCards(props: Props): ReactNode {
  const { sampleIds, runIds, hrefOf, boxesOf, footOf, ticks, atFirst, children } = props
  const [wanted, setStart] = useState(0)
  const [isOpen, setOpen] = useState(atFirst === undefined)
  const start = isOpen && wanted < sampleIds.length ? wanted : 0
  const page = sampleIds.slice(start, start + (isOpen ? PAGE : (atFirst ?? PAGE)))
  const cards = useQuery({
    ...orpc.compare.cards.queryOptions({ input: { runIds, sampleIds: page } }),
    placeholderData: keepPreviousData,
  })
  const isLast = start + PAGE >= sampleIds.length
  const pager = (
    <>
      <IconButton
        size="small"
        icon={ChevronLeft}
        label="Previous page"
        isDisabled={start === 0}
        onPress={() => setStart(start - PAGE)}
      />
      <span className="muted number">
        {formatCount(start + 1)} to {formatCount(start + page.length)} of {formatCount(sampleIds.length)}
      </span>
      <IconButton
        size="small"
        icon={ChevronRight}
        label="Next page"
        isDisabled={isLast}
        onPress={() => setStart(start + PAGE)}
      />
    </>
  )
  return (
    <div className="stack">
      <div className="row wrap">
        <div className="row wrap grow">{children}</div>
        {isOpen && sampleIds.length > PAGE && pager}
        {atFirst !== undefined && sampleIds.length > atFirst && (
          <Button size="small" variant="quiet" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
            {isOpen ? 'Show fewer' : `Show all ${formatCount(sampleIds.length)}`}
          </Button>
        )}
      </div>
      <Loaded query={cards}>
        {(loaded) => (
          <ul className="listed-samples" aria-label="Samples">
            {loaded.map((card) => (
              <li key={card.id}>
                <Link href={hrefOf(card.id)}>
                  <Thumbnail card={card} boxes={boxesOf(card)} />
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
