import { useQuery } from '@tanstack/react-query'
import { GitCompareArrows, Grid2x2, Grid3x3, PanelRight, RefreshCw, Square, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Counts } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { reviewerLabel, type Tag } from '../../../contract/review.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import {
  Button,
  formatCount,
  formatDecimal,
  IconButton,
  LinkButton,
  plural,
  Select,
  ToggleButton,
  Tooltip,
} from '../../ui/index.ts'
import { BoxSwatch } from '../../viewer/BoxMark.tsx'
import { useMe, useReviewers } from '../review/use-reviewer.ts'
import { choicesOf, cleared, GROUPS, isChosen, toggled } from './choices.ts'
import type { CardSize } from './Grid.tsx'
import type { SampleListing } from './use-listing.ts'

interface Props {
  filter: SampleFilter
  counts: Counts | undefined
  listing: SampleListing
  tags: readonly Tag[]
  runs: readonly RunSummary[]
  cardSize: CardSize
  isInspecting: boolean
  /** The filter now gives other samples than those listed. */
  hasDrifted: boolean
  onChange(filter: SampleFilter): void
  onCardSize(size: CardSize): void
  onInspect(): void
}

const ORDERS = [
  { id: 'dataset', label: 'Dataset order' },
  { id: 'iou-ascending', label: 'Lowest IoU first' },
  { id: 'iou-descending', label: 'Highest IoU first' },
] as const

const SIZES = {
  small: { icon: Grid3x3, next: 'medium' },
  medium: { icon: Grid2x2, next: 'large' },
  large: { icon: Square, next: 'small' },
} as const

/** Every condition in force, each with the filter that is left without it. */
function conditionsOf(
  { filter, tags, runs }: Props,
  names: Record<'set' | 'reviewer', string | undefined>,
): { label: string; without: SampleFilter }[] {
  const { run, words, traceWords, opening, replyOver, iouMin, iouMax, image, versus } = filter
  const other = runs.find(({ id }) => id === versus)?.name
  const ticked = GROUPS.filter(({ needsRun }) => run || !needsRun).flatMap(({ title, facets }) =>
    facets
      .flatMap((facet) => choicesOf(facet, filter, undefined, tags))
      .filter((choice) => isChosen(filter, choice))
      .map((choice) => {
        const prefix = choice.facet === 'cell' ? `Against ${other ?? 'no run'}` : (choice.group ?? title)
        const label = typeof choice.value === 'boolean' ? choice.label : `${prefix}: ${choice.label}`
        return { label, without: toggled(filter, choice) }
      }),
  )
  const condition = (label: string, ...fields: (keyof SampleFilter)[]): (typeof ticked)[number] => ({
    label,
    without: { ...filter, ...Object.fromEntries(fields.map((field) => [field, undefined])) },
  })
  const range = `IoU: ${formatDecimal(iouMin ?? 0)} to ${formatDecimal(iouMax ?? 1)}`
  return [
    ...(run && filter.set ? [condition(`Set: ${names.set ?? ''}`, 'set')] : []),
    ...(names.reviewer ? [condition(`By ${names.reviewer}`, 'reviewer')] : []),
    ...ticked,
    ...(filter.ids?.length ? [condition('A list of ids', 'ids')] : []),
    ...(words ? [condition(`Expression: ${words}`, 'words')] : []),
    ...(run && traceWords ? [condition(`Trace: ${traceWords}`, 'traceWords')] : []),
    ...(run && opening ? [condition(`Reply opens: ${opening}`, 'opening')] : []),
    ...(run && replyOver !== undefined ? [condition(`Reply over ${plural(replyOver, 'word')}`, 'replyOver')] : []),
    ...(run && (iouMin ?? iouMax) !== undefined ? [condition(range, 'iouMin', 'iouMax')] : []),
    ...(run && filter.since !== undefined ? [condition(`From step ${formatCount(filter.since)} on`, 'since')] : []),
    ...(filter.like ? [condition('Most like one sample first', 'like', 'lookAt')] : []),
    ...(filter.looks ? [condition(`Most like “${filter.looks}” first`, 'looks', 'lookAt')] : []),
    ...(image ? [condition('One image', 'image')] : []),
  ]
}

export function GridHeader(props: Props): ReactNode {
  const { filter, counts, listing, cardSize, onChange } = props
  const { total } = listing
  const { isBlind } = useMe()
  const reviewer = useReviewers().find(({ id }) => id === filter.reviewer && !isBlind)
  const sets = useQuery(orpc.reviewSets.list.queryOptions({ enabled: filter.set !== undefined })).data
  const conditions = conditionsOf(props, {
    set: sets?.find(({ id }) => id === filter.set)?.name,
    reviewer: reviewer && reviewerLabel(reviewer),
  })
  const size = SIZES[cardSize]
  return (
    <div className="browse-header">
      <div className="row">
        <p className="number browse-count" role="status">
          {total !== undefined && <strong>{plural(total, 'sample')}</strong>}
          {counts && conditions.length > 0 && <span className="muted"> of {formatCount(counts.unfiltered)}</span>}
        </p>
        {counts && props.hasDrifted && (
          <Tooltip text="Samples keep their place while you work. This applies the filter again.">
            <Button size="small" icon={RefreshCw} onPress={listing.refresh}>
              {formatCount(counts.total)} match now
            </Button>
          </Tooltip>
        )}
        <span className="grow" />
        <span className="row muted small browse-legend">
          <BoxSwatch kind="truth" /> Ground truth
        </span>
        {filter.run && (
          <>
            <span className="row muted small browse-legend">
              <BoxSwatch kind="prediction" /> Prediction
            </span>
            {counts?.facets.miss.has('other-object') && (
              <span className="row muted small browse-legend">
                <BoxSwatch kind="other-object" /> Other object
              </span>
            )}
            <Select
              label="Order"
              hideLabel
              className="browse-order"
              options={filter.set ? [{ ...ORDERS[0], label: 'Queue order' }, ...ORDERS.slice(1)] : ORDERS}
              placeholder="Most alike first"
              value={filter.like || filter.looks ? null : (filter.sort ?? 'dataset')}
              onChange={(order) =>
                onChange({
                  ...filter,
                  like: undefined,
                  looks: undefined,
                  sort: order === 'dataset' ? undefined : order,
                })
              }
            />
          </>
        )}
        <IconButton icon={size.icon} label={`Show ${size.next} images`} onPress={() => props.onCardSize(size.next)} />
        <Tooltip text="Review panel (I)">
          <ToggleButton
            variant="quiet"
            icon={PanelRight}
            aria-label="Review panel"
            isSelected={props.isInspecting}
            onChange={props.onInspect}
          />
        </Tooltip>
      </div>
      {conditions.length > 0 && (
        <div className="row wrap browse-conditions">
          {conditions.map(({ label, without }) => (
            <Button
              key={label}
              size="small"
              className="condition"
              aria-label={`Remove ${label}`}
              onPress={() => onChange(without)}
            >
              <span className="truncate">{label}</span>
              <X aria-hidden />
            </Button>
          ))}
          <Button size="small" variant="quiet" onPress={() => onChange(cleared(filter))}>
            Clear all
          </Button>
          {filter.run && props.runs.length > 1 && !isBlind && (
            <LinkButton
              size="small"
              variant="quiet"
              icon={GitCompareArrows}
              href={routes.compare([filter.run, filter.versus ?? []].flat(), filter)}
            >
              Compare runs on these
            </LinkButton>
          )}
        </div>
      )}
    </div>
  )
}
