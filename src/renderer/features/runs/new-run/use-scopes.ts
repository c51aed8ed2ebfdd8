import { useQuery } from '@tanstack/react-query'
import type { SampleFilter } from '../../../../contract/filter.ts'
import type { RunRequest, RunSummary } from '../../../../contract/runs.ts'
import { orpc } from '../../../api.ts'
import { plural } from '../../../ui/index.ts'

/** Where the samples come from, before any subset is drawn. */
interface Scope {
  id: string
  label: string
  description?: string
  request: Pick<RunRequest, 'from' | 'split' | 'filter' | 'full'>
}

/** The sets of samples on offer in a dataset. The first is the default. */
export function useScopes(dataset: number, parent: RunSummary | undefined, filter: SampleFilter): [Scope, ...Scope[]] {
  const counts = useQuery(orpc.browse.counts.queryOptions({ input: { filter: { dataset } } })).data
  const views = useQuery(orpc.browse.views.list.queryOptions()).data ?? []
  const whole = {
    id: 'all',
    label: 'The whole dataset',
    description: counts && plural(counts.total, 'sample'),
    request: {},
  }
  const splits = [...(counts?.facets.split ?? [])].filter(([split]) => split)
  const scopes: [Scope, ...Scope[]] = [
    whole,
    ...splits.map(([split, count]) => ({
      id: `split ${split}`,
      label: `Split: ${split}`,
      description: plural(count, 'sample'),
      request: { split },
    })),
    ...views
      .filter(({ datasetId }) => datasetId === dataset)
      .map(({ id, name, filter }) => ({ id: `view ${id}`, label: `View: ${name}`, request: { filter } })),
  ]
  if (parent?.datasetId === dataset) {
    const description = plural(parent.total, 'sample')
    if (parent.trial?.baseId)
      scopes.unshift({ id: 'full', label: 'All that the trial stands for', request: { from: parent.id, full: true } })
    scopes.unshift({ id: 'parent', label: `Those of ${parent.name}`, description, request: { from: parent.id } })
  }
  const isNarrowed = Object.keys(filter).some((key) => key !== 'dataset')
  if (isNarrowed && filter.dataset === dataset)
    scopes.unshift({ id: 'filter', label: 'Those shown in the grid', request: { filter } })
  return scopes
}
