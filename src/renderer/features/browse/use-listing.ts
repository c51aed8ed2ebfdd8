import { keepPreviousData, useQueries, useQuery, useQueryClient } from '@tanstack/react-query'
import { useCallback, useMemo, useState } from 'react'
import type { Card, Listing } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { api, orpc } from '../../api.ts'
import { useAuthor } from '../review/use-reviewer.ts'

const PAGE_SIZE = 100

/** The samples of one filter, by position. Only the pages near the screen are loaded. */
export interface SampleListing {
  total: number | undefined
  error: Error | null
  /** The cards are still those of the last filter. */
  isOutdated: boolean
  cardAt(position: number): Card | undefined
  show(first: number, last: number): void
  /** Keeps this card loaded, wherever the screen is. */
  pin(position: number): void
  idsAt(offset: number, limit: number): Promise<number[]>
  locate(sampleId: number): Promise<number | null>
  /** Applies the filter again. Until then, a sample that stops matching keeps its place. */
  refresh(): void
}

interface Page {
  total: number
  cards: Card[]
}

export function useListing(filter: SampleFilter): SampleListing {
  const queries = useQueryClient()
  const me = useAuthor()
  const author = filter.reviewer === undefined ? undefined : me
  const listing = useMemo((): Listing => ({ filter, visit: crypto.randomUUID() }), [filter])
  const [firstPage, setFirstPage] = useState(0)
  const [lastPage, setLastPage] = useState(0)
  const [pinnedPage, setPinnedPage] = useState(0)

  // The visit stays out of the key, so that a refresh keeps the old cards on screen until the new ones arrive.
  const optionsOf = (page: number): { queryKey: unknown[]; queryFn(): Promise<Page>; gcTime: number } => ({
    queryKey: [...orpc.browse.page.key(), filter, author, page],
    queryFn: () => api.browse.page({ ...listing, author, offset: page * PAGE_SIZE, limit: PAGE_SIZE }),
    gcTime: 0,
  })
  const head = useQuery({ ...optionsOf(0), placeholderData: keepPreviousData })
  const shown = Array.from({ length: lastPage - firstPage + 1 }, (_, index) => firstPage + index)
  const numbers = [...new Set([...shown, pinnedPage])].filter(Boolean)
  const pages = useQueries({ queries: numbers.map(optionsOf) })

  return {
    total: head.data?.total,
    error: head.error ?? pages.find(({ error }) => error)?.error ?? null,
    isOutdated: head.isPlaceholderData,
    cardAt(position) {
      const page = Math.floor(position / PAGE_SIZE)
      return (page === 0 ? head : pages[numbers.indexOf(page)])?.data?.cards[position % PAGE_SIZE]
    },
    show: useCallback((first, last) => {
      setFirstPage(Math.max(0, Math.floor(first / PAGE_SIZE - 0.5)))
      setLastPage(Math.floor(last / PAGE_SIZE + 0.5))
    }, []),
    pin: (position) => setPinnedPage(Math.floor(position / PAGE_SIZE)),
    idsAt: (offset, limit) => api.browse.ids({ ...listing, offset, limit }),
    locate: (sampleId) => api.browse.locate({ ...listing, sampleId }),
    refresh: useCallback(() => {
      listing.visit = crypto.randomUUID()
      void queries.invalidateQueries({ queryKey: orpc.browse.key() })
    }, [listing, queries]),
  }
}
