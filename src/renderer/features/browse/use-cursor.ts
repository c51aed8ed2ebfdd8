import { useEffect, useEffectEvent, useState } from 'react'
import type { Card } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { api } from '../../api.ts'
import { explained, useHeldKeys, useKeysAfter, useToast } from '../../ui/index.ts'
import { takePlace } from '../review/place.ts'
import { allReviewed } from '../review/SampleStepper.tsx'
import { useVisibleFilter } from '../review/use-reviewer.ts'
import type { SampleListing } from './use-listing.ts'

/** The card that the keys act on, and the selection, which takes its place while there is one. */
export interface Cursor {
  position: number | null
  /** Undefined while it loads. */
  card: Card | undefined
  /** Rises whenever the card is to be brought into view. */
  reveals: number
  selected: ReadonlySet<number>
  moveTo(position: number): void
  toggle(position: number, sampleId: number): void
  /** Selects everything from the cursor to here. */
  extendTo(position: number): void
  selectAll(): void
  clearSelection(): void
  toNextFailure(): void
  /** Also brings them into view: nothing is edited unseen. */
  targetIds(): number[]
}

const NOTHING: ReadonlySet<number> = new Set()

export function useCursor(filter: SampleFilter, listing: SampleListing): Cursor {
  const toast = useToast()
  const keysAfter = useKeysAfter()
  const visible = useVisibleFilter(filter)
  const [state, setState] = useState({ filter, position: null as number | null, reveals: 0, selected: NOTHING })
  if (state.filter !== filter) setState({ filter, position: null, reveals: 0, selected: NOTHING })
  const { selected, reveals } = state
  const total = listing.total ?? 0
  const position = state.position === null || total === 0 ? null : Math.min(state.position, total - 1)
  const card = position === null ? undefined : listing.cardAt(position)
  useHeldKeys(listing.total === undefined || listing.isOutdated || (position !== null && !card), listing.error !== null)

  // An answer that arrives after the filter has changed is dropped.
  const update = (change: (old: typeof state) => Partial<typeof state>): void =>
    setState((old) => (old.filter === filter ? { ...old, ...change(old) } : old))
  const inTurn = (work: Promise<unknown>): void => {
    work.catch((error) => toast(explained(error), { tone: 'bad' }))
    keysAfter(work)
  }
  const moveTo = (next: number): void => {
    listing.pin(next)
    update((old) => ({ position: next, reveals: old.reveals + 1 }))
  }
  const moveToSample = async (sampleId: number): Promise<boolean> => {
    const found = await listing.locate(sampleId)
    if (found !== null) moveTo(found)
    return found !== null
  }
  const select = (offset: number, limit: number): void =>
    inTurn(
      listing.idsAt(offset, limit).then((ids) => update((old) => ({ selected: new Set([...old.selected, ...ids]) }))),
    )

  const returnToPlace = useEffectEvent((view: SampleFilter): void => {
    const sampleId = takePlace(view)
    if (sampleId) inTurn(moveToSample(sampleId))
  })
  useEffect(() => returnToPlace(filter), [filter])

  const toNextFailure = async (): Promise<boolean> => {
    const { nextFailure } = await api.browse.neighbours({ filter: visible, sampleId: card?.id ?? null })
    if (nextFailure === null) {
      toast(allReviewed(filter))
      return false
    }
    if (await moveToSample(nextFailure)) return true
    // A live run has added it since the list was made.
    listing.refresh()
    return moveToSample(nextFailure)
  }

  return {
    position,
    card,
    reveals,
    selected,
    moveTo,
    toggle(at, sampleId) {
      moveTo(at)
      update((old) => {
        const next = new Set(old.selected)
        if (!next.delete(sampleId)) next.add(sampleId)
        return { selected: next }
      })
    },
    extendTo(to) {
      const from = position ?? to
      moveTo(to)
      select(Math.min(from, to), Math.abs(to - from) + 1)
    },
    selectAll: () => select(0, total),
    clearSelection: () => update(() => ({ selected: NOTHING })),
    toNextFailure: () => inTurn(toNextFailure()),
    targetIds() {
      const ids = selected.size > 0 ? [...selected] : card ? [card.id] : []
      if (card && position !== null && ids.includes(card.id)) moveTo(position)
      else if (ids[0] !== undefined && ids.length < total) inTurn(moveToSample(ids[0]))
      return ids
    },
  }
}
