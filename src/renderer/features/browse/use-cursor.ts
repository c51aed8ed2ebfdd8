import { useEffect, useEffectEvent, useState } from 'react'
import type { SampleFilter } from '../../../contract/filter.ts'
import { api } from '../../api.ts'
import { useToast } from '../../ui/index.ts'
import { takePlace } from '../review/place.ts'
import { ALL_REVIEWED } from '../review/SampleStepper.tsx'
import type { SampleListing } from './use-listing.ts'

/** The card that the keys act on, and the selection, which takes its place while there is one. */
export interface Cursor {
  position: number | null
  selected: ReadonlySet<number>
  moveTo(position: number): void
  toggle(position: number, sampleId: number): void
  /** Selects everything from the cursor to here. */
  extendTo(position: number): void
  selectAll(): void
  clearSelection(): void
  toNextFailure(): void
  targetIds(): number[] | Promise<number[]>
}

const NOTHING: ReadonlySet<number> = new Set()

export function useCursor(filter: SampleFilter, listing: SampleListing): Cursor {
  const toast = useToast()
  const [state, setState] = useState({ filter, position: null as number | null, selected: NOTHING })
  if (state.filter !== filter) setState({ filter, position: null, selected: NOTHING })
  const { selected } = state
  const total = listing.total ?? 0
  const position = state.position === null || total === 0 ? null : Math.min(state.position, total - 1)

  // An answer that arrives after the filter has changed is dropped.
  const update = (change: (old: typeof state) => Partial<typeof state>): void =>
    setState((old) => (old.filter === filter ? { ...old, ...change(old) } : old))
  const report = (error: Error): void => toast(error.message, { tone: 'bad' })
  const moveTo = (next: number): void => update(() => ({ position: next }))
  const select = (offset: number, limit: number): void =>
    void listing
      .idsAt(offset, limit)
      .then((ids) => update((old) => ({ selected: new Set([...old.selected, ...ids]) })), report)

  const returnToPlace = useEffectEvent((view: SampleFilter): void => {
    const sampleId = takePlace(view)
    if (sampleId) listing.locate(sampleId).then((found) => found !== null && moveTo(found), report)
  })
  useEffect(() => returnToPlace(filter), [filter])

  const currentIds = (): number[] | Promise<number[]> => {
    if (position === null) return []
    const card = listing.cardAt(position)
    return card && !listing.isOutdated ? [card.id] : listing.idsAt(position, 1)
  }

  const toNextFailure = async (): Promise<void> => {
    const [sampleId = null] = await currentIds()
    const { nextFailure } = await api.browse.neighbours({ filter, sampleId })
    if (nextFailure === null) return toast(ALL_REVIEWED)
    let found = await listing.locate(nextFailure)
    if (found === null) {
      // A live run has added it since the list was made.
      listing.refresh()
      found = await listing.locate(nextFailure)
    }
    if (found !== null) moveTo(found)
  }

  return {
    position,
    selected,
    moveTo,
    toggle: (at, sampleId) =>
      update((old) => {
        const next = new Set(old.selected)
        if (!next.delete(sampleId)) next.add(sampleId)
        return { position: at, selected: next }
      }),
    extendTo(to) {
      const from = position ?? to
      moveTo(to)
      select(Math.min(from, to), Math.abs(to - from) + 1)
    },
    selectAll: () => select(0, total),
    clearSelection: () => update(() => ({ selected: NOTHING })),
    toNextFailure: () => void toNextFailure().catch(report),
    targetIds: () => (selected.size > 0 ? [...selected] : currentIds()),
  }
}
