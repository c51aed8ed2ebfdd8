import { useQuery } from '@tanstack/react-query'
import type { SampleFilter } from '../../../../contract/filter.ts'
import type { RunSummary } from '../../../../contract/runs.ts'
import { orpc } from '../../../api.ts'
import { plural } from '../../../ui/index.ts'
import type { Scope } from './draft.ts'

/** The sets of samples on offer in a dataset. The first is the default. */
export function useScopes(dataset: number, parent: RunSummary | undefined, filter: SampleFilter): [Scope, ...Scope[]] {
  const counts = useQuery(orpc.browse.counts.queryOptions({ input: { filter: { dataset } } })).data
  const views = useQuery(orpc.browse.views.list.queryOptions()).data ?? []
  const whole = { id: 'all', label: 'The whole dataset', description: counts && plural(counts.total, 'sample') }
  const splits = [...(counts?.facets.split ?? [])].filter(([split]) => split)
  const scopes: [Scope, ...Scope[]] = [
    whole,
    ...splits.map(([split, count]) => ({
      id: `split ${split}`,
      label: `Split: ${split}`,
      description: plural(count, 'sample'),
      split,
    })),
    ...views
      .filter(({ datasetId }) => datasetId === dataset)
      .map(({ id, name, filter }) => ({ id: `view ${id}`, label: `View: ${name}`, filter })),
  ]
  if (parent?.datasetId === dataset) {
    const description = plural(parent.total, 'sample')
    scopes.unshift({ id: 'parent', label: `Those of ${parent.name}`, description, from: parent.id })
  }
  const isNarrowed = Object.keys(filter).some((key) => key !== 'dataset')
  if (isNarrowed && filter.dataset === dataset)
    scopes.unshift({ id: 'filter', label: 'Those shown in the grid', filter })
  return scopes
}
