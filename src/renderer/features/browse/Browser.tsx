import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query'
import { SearchX } from 'lucide-react'
import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react'
import { useLocation } from 'wouter'
import type { Counts } from '../../../contract/browse.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import {
  Button,
  EmptyState,
  ErrorNotice,
  LinkButton,
  Loading,
  Notice,
  plural,
  usePreference,
  useShortcuts,
} from '../../ui/index.ts'
import { useMe, useVisibleFilter } from '../review/use-reviewer.ts'
import { useTagging } from '../review/use-tagging.ts'
import { cleared } from './choices.ts'
import { FilterPanel } from './FilterPanel.tsx'
import { CARD_SIZES, Grid } from './Grid.tsx'
import { GridFooter } from './GridFooter.tsx'
import { GridHeader } from './GridHeader.tsx'
import { Inspector } from './Inspector.tsx'
import { useCursor } from './use-cursor.ts'
import { useListing } from './use-listing.ts'
import './browse.css'

interface Props {
  filter: SampleFilter
  dataset: DatasetSummary
  run: RunSummary | undefined
  /** Of this dataset. */
  runs: readonly RunSummary[]
}

function withoutDisputes(counts: Counts): Counts {
  return { ...counts, facets: { ...counts.facets, disputed: new Map() } }
}

export function Browser({ filter, dataset, run, runs }: Props): ReactNode {
  const [, navigate] = useLocation()
  const queries = useQueryClient()
  const [cardSize, setCardSize] = usePreference('card-size', CARD_SIZES)
  const [inspector, setInspector] = usePreference('inspector', ['closed', 'open'])
  const visible = useVisibleFilter(filter)
  const listing = useListing(visible)
  const cursor = useCursor(filter, listing)
  const { isBlind } = useMe()
  const { data: counts, isPlaceholderData: areCountsOld } = useQuery(
    // The first counts load the whole dataset, so the first cards go ahead of them.
    orpc.browse.counts.queryOptions({
      input: { filter: visible },
      placeholderData: keepPreviousData,
      enabled: listing.total !== undefined,
      select: isBlind ? withoutDisputes : undefined,
    }),
  )
  const setFilter = useCallback(
    (next: SampleFilter, replace = false) => navigate(routes.browse(next), { replace }),
    [navigate],
  )
  const hasDrifted =
    !areCountsOld && !listing.isOutdated && listing.total !== undefined && counts?.total !== listing.total

  const runId = run?.id ?? null
  const tagging = useTagging({ runId, sampleIds: cursor.targetIds })
  const toggleInspector = (): void => setInspector(inspector === 'open' ? 'closed' : 'open')
  useShortcuts('Browse', [{ keys: 'i', label: 'Show or hide the review panel', run: toggleInspector }])

  // A live run refreshes the cards, and also their order until the user starts to work on them.
  const followed = useRef(run)
  const follow = useEffectEvent((latest: RunSummary | undefined) => {
    const hasAdvanced = latest?.id === followed.current?.id && latest?.finished !== followed.current?.finished
    followed.current = latest
    if (!hasAdvanced) return
    if (cursor.position === null && cursor.selected.size === 0) listing.refresh()
    else void queries.invalidateQueries({ queryKey: orpc.browse.key() })
  })
  useEffect(() => follow(run), [run])

  const clear = <Button onPress={() => setFilter(cleared(filter))}>Clear the filters</Button>
  return (
    <>
      <FilterPanel
        datasetId={dataset.id}
        filter={filter}
        counts={counts}
        tags={tagging.tags}
        runs={runs}
        onChange={setFilter}
        onEmbedded={listing.refresh}
      />
      <div className="browse-main">
        <GridHeader
          filter={filter}
          counts={counts}
          listing={listing}
          runs={runs}
          cardSize={cardSize}
          hasDrifted={hasDrifted}
          tags={tagging.tags}
          onChange={setFilter}
          onCardSize={setCardSize}
          isInspecting={inspector === 'open'}
          onInspect={toggleInspector}
        />
        {dataset.missingImages > 0 && (
          <Notice
            tone="warning"
            action={
              <LinkButton size="small" href={routes.datasets()}>
                Link the folder
              </LinkButton>
            }
          >
            {plural(dataset.missingImages, 'image is', 'images are')} missing. Their samples show boxes only.
          </Notice>
        )}
        {listing.error ? (
          <EmptyState title="These samples cannot be listed" action={clear}>
            <ErrorNotice error={listing.error} onRetry={listing.refresh} />
          </EmptyState>
        ) : listing.total === undefined ? (
          <Loading />
        ) : listing.total === 0 ? (
          <EmptyState icon={SearchX} title="No sample matches" action={clear}>
            The counts at the left show what each other choice would give.
          </EmptyState>
        ) : (
          <Grid
            filter={filter}
            listing={listing}
            cursor={cursor}
            tags={tagging.tags}
            cardSize={cardSize}
            isInspecting={inspector === 'open'}
            onInspect={() => setInspector('open')}
          />
        )}
        <GridFooter filter={filter} total={listing.total ?? 0} counts={counts} cursor={cursor} tagging={tagging} />
      </div>
      {inspector === 'open' && <Inspector card={cursor.card} filter={filter} />}
    </>
  )
}
