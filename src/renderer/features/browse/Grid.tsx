// biome-ignore-all lint/a11y/useSemanticElements: a virtualised grid cannot be a table
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus and names its active cell
import { useVirtualizer } from '@tanstack/react-virtual'
import { type MouseEvent, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import { filterToText, type SampleFilter } from '../../../contract/filter.ts'
import type { Tag } from '../../../contract/review.ts'
import { routes } from '../../routes.ts'
import { useShortcuts } from '../../ui/index.ts'
import { focusNote } from '../review/NoteField.tsx'
import { SampleCard } from './SampleCard.tsx'
import type { Cursor } from './use-cursor.ts'
import type { SampleListing } from './use-listing.ts'
import './grid.css'

export const CARD_SIZES = ['medium', 'small', 'large'] as const
export type CardSize = (typeof CARD_SIZES)[number]

const LEAST_WIDTH: Record<CardSize, number> = { small: 164, medium: 200, large: 300 }
const GAP = 12
/** Under the image, as in grid.css. */
const CAPTION_HEIGHT = 60
const IMAGE_RATIO = 4 / 3

interface Props {
  filter: SampleFilter
  listing: SampleListing
  cursor: Cursor
  tags: readonly Tag[]
  cardSize: CardSize
  /** A click then moves the cursor, and a second one opens the sample. */
  isInspecting: boolean
  onInspect(): void
}

export function Grid({ filter, listing, cursor, tags, cardSize, isInspecting, onInspect }: Props): ReactNode {
  const [, navigate] = useLocation()
  const scroller = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement
    const observer = new ResizeObserver(() => setWidth(element.clientWidth))
    setWidth(element.clientWidth)
    observer.observe(element)
    return () => observer.disconnect()
  }, [])

  const { total = 0, show } = listing
  const { position } = cursor
  const columns = Math.max(1, Math.floor((width - GAP) / (LEAST_WIDTH[cardSize] + GAP)))
  const cardWidth = Math.max(LEAST_WIDTH[cardSize], (width - GAP) / columns - GAP)
  const rowHeight = Math.round(cardWidth / IMAGE_RATIO) + CAPTION_HEIGHT + GAP
  const virtualizer = useVirtualizer({
    count: width > 0 ? Math.ceil(total / columns) : 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 2,
    paddingStart: GAP,
    scrollPaddingStart: GAP,
  })
  // biome-ignore lint/correctness/useExhaustiveDependencies: the virtualizer does not notice a new row height
  useLayoutEffect(() => virtualizer.measure(), [rowHeight])
  // biome-ignore lint/correctness/useExhaustiveDependencies: each filter starts at the top
  useLayoutEffect(() => void scroller.current?.scrollTo({ top: 0 }), [filter])

  const rows = virtualizer.getVirtualItems()
  const first = (rows[0]?.index ?? 0) * columns
  const last = ((rows.at(-1)?.index ?? 0) + 1) * columns - 1
  useEffect(() => show(first, last), [show, first, last])

  const reveal = useEffectEvent((row: number) => {
    virtualizer.scrollToIndex(row)
    if (!document.activeElement?.closest('[role=dialog], textarea')) scroller.current?.focus({ preventScroll: true })
  })
  // biome-ignore lint/correctness/useExhaustiveDependencies: the cursor may ask again for the same position
  useEffect(() => {
    if (position !== null) reveal(Math.floor(position / columns))
  }, [position, columns, cursor.reveals])

  const screenful = columns * Math.max(1, Math.floor((virtualizer.scrollRect?.height ?? 0) / rowHeight))
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
    PageUp: -screenful,
    PageDown: screenful,
    Home: -total,
    End: total,
  }
  const destination = (key: string): number => {
    const onScreen = Math.ceil((virtualizer.scrollOffset ?? 0) / rowHeight) * columns
    const wanted = position === null && key.startsWith('Arrow') ? onScreen : (position ?? onScreen) + (steps[key] ?? 0)
    return key === 'ArrowUp' && wanted < 0 ? (position ?? 0) : Math.min(Math.max(wanted, 0), total - 1)
  }
  const move = (key: string): void => cursor.moveTo(destination(key))
  const current = cursor.card
  const addNote = (): Promise<void> => {
    cursor.moveTo(position ?? destination('ArrowRight'))
    onInspect()
    return focusNote()
  }
  useShortcuts('Review', [{ keys: 'a', label: 'Add a note', run: addNote }])
  const arrows = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown']
  useShortcuts('Move', [
    { keys: arrows, label: 'Move among the samples', run: move },
    { keys: ['PageUp', 'PageDown', 'Home', 'End'], label: 'Move further', run: move },
    { keys: 'n', label: 'Next unreviewed failure', run: cursor.toNextFailure, isDisabled: !filter.run },
    { keys: 'Enter', label: 'Open the sample', run: () => current && navigate(routes.sample(current.id, filter)) },
  ])
  useShortcuts('Select', [
    { keys: ' ', label: 'Select the sample, or not', run: () => current && cursor.toggle(position ?? 0, current.id) },
    {
      keys: arrows.map((key) => `Shift+${key}`),
      display: 'Shift arrows',
      label: 'Extend the selection',
      run: (key) => cursor.extendTo(destination(key.replace('Shift+', ''))),
    },
    { keys: 'Mod+a', label: 'Select everything in the filter', run: cursor.selectAll },
    { keys: 'Escape', label: 'Select nothing', run: cursor.clearSelection, isDisabled: cursor.selected.size === 0 },
  ])

  // One listener for all cards keeps their props stable, so scrolling renders only the new ones.
  const onClick = (event: MouseEvent): void => {
    const target = event.target as Element
    const at = Number(target.closest<HTMLElement>('[data-position]')?.dataset.position)
    const card = listing.cardAt(at)
    if (!card) return
    event.preventDefault()
    if (event.shiftKey) cursor.extendTo(at)
    else if (event.ctrlKey || event.metaKey || target.closest('.card-tick')) cursor.toggle(at, card.id)
    else if (target.closest('a') && (!isInspecting || at === position)) navigate(routes.sample(card.id, filter))
    else cursor.moveTo(at)
  }

  const query = filterToText(filter)
  const thumbnailSize = cardWidth * devicePixelRatio > 340 ? 640 : 320
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: its keys are the shortcuts above
    <div
      ref={scroller}
      className="grid"
      role="grid"
      aria-label="Samples"
      aria-multiselectable
      aria-rowcount={Math.ceil(total / columns)}
      aria-busy={listing.isOutdated}
      aria-activedescendant={
        position !== null && position >= first && position <= last ? `card-${position}` : undefined
      }
      tabIndex={0}
      onClick={onClick}
    >
      <div className="grid-rows" role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => (
          <div
            key={index}
            className="grid-row"
            role="row"
            aria-rowindex={index + 1}
            style={{ top: start, height: rowHeight - GAP, gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
          >
            {Array.from({ length: Math.min(columns, total - index * columns) }, (_, column) => {
              const at = index * columns + column
              const card = listing.cardAt(at)
              const isSelected = card !== undefined && cursor.selected.has(card.id)
              return (
                <div
                  key={at}
                  id={`card-${at}`}
                  className="card"
                  role="gridcell"
                  aria-selected={isSelected}
                  data-position={at}
                  data-current={at === position || undefined}
                >
                  {card && (
                    <SampleCard
                      key={card.id}
                      card={card}
                      href={`${routes.sample(card.id)}?${query}`}
                      tags={tags}
                      thumbnailSize={thumbnailSize}
                    />
                  )}
                </div>
              )
            })}
          </div>
        ))}
      </div>
    </div>
  )
}
