import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import { filterToText, type SampleFilter } from '../../../contract/filter.ts'
import { NAME_LIMIT } from '../../../contract/review.ts'
import { MAX_SET_SIZE } from '../../../contract/review-sets.ts'
import { FACETS, STRATA } from '../../../core/facets/facets.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { FormDialog, NumberField, plural, Select, TextField } from '../../ui/index.ts'
import { WITH_PROBES } from '../runs/use-runs.ts'

const STRATA_OPTIONS = [
  { id: 'none' as const, label: 'None' },
  ...STRATA.map((id) => ({ id, label: FACETS[id].label })),
]

const WHOLE = { isWhole: true, isRequired: true, className: 'grow' }

interface Props {
  /** Of the grid or the finding from which the dialog was opened, and what to call its samples. */
  filter?: SampleFilter
  label?: string
  onClose(): void
}

export function DrawDialog({ filter = {}, label = 'Those shown in the grid', onClose }: Props): ReactNode {
  const [, navigate] = useLocation()
  const all = useQuery(orpc.runs.list.queryOptions(WITH_PROBES)).data ?? []
  const runs = all.filter(({ id, probe }) => !probe || id === filter?.run)
  const sets = useQuery(orpc.reviewSets.list.queryOptions()).data ?? []
  const { dataset, run: shownRun, sort, ...shown } = filter
  const [run = runs[0]?.id, setRun] = useState(shownRun)
  const pools = [
    { id: 'shown', label, filter: shown },
    { id: 'failures', label: 'Its failures', filter: { verdict: ['wrong'] } satisfies SampleFilter },
    { id: 'all', label: 'All its samples', filter: {} },
  ].slice(['', 'verdict=wrong'].includes(filterToText(shown)) ? 1 : 0)
  const [poolId, setPoolId] = useState(pools[0]?.id)
  const from = { ...pools.find(({ id }) => id === poolId)?.filter, run }
  const [name, setName] = useState('')
  const [size, setSize] = useState<number | undefined>(200)
  const [seed, setSeed] = useState<number | undefined>(0)
  const [by, setBy] = useState<(typeof STRATA)[number] | 'none'>('none')
  const counts = useQuery(orpc.browse.counts.queryOptions({ input: { filter: from }, enabled: run !== undefined })).data
  const population = counts && counts.total - (from.verdict ? 0 : (counts.facets.verdict.get('pending') ?? 0))
  const suggested = `Set ${(sets[0]?.id ?? 0) + 1}`
  const draw = useMutation(
    orpc.reviewSets.draw.mutationOptions({
      meta: { showsError: true },
      onSuccess: ({ id }) => navigate(routes.review(id)),
    }),
  )
  return (
    <FormDialog
      title="Draw a review set"
      verb="Draw"
      mutation={draw}
      isReady={run !== undefined && population !== 0}
      onSubmit={() =>
        size &&
        draw.mutate({
          name: name.trim() || suggested,
          filter: from,
          size,
          seed: seed ?? 0,
          by: by === 'none' ? undefined : by,
        })
      }
      onClose={onClose}
    >
      <div className="row">
        <Select
          label="Run"
          className="grow"
          options={runs.map(({ id, name }) => ({ id, label: name }))}
          value={run}
          onChange={setRun}
          isDisabled={shownRun !== undefined}
        />
        <Select label="From" className="grow" options={pools} value={poolId} onChange={setPoolId} />
      </div>
      <div className="row">
        <NumberField {...WHOLE} label="Samples" min={1} max={MAX_SET_SIZE} value={size} onChange={setSize} />
        <NumberField {...WHOLE} label="Seed" min={0} value={seed} onChange={setSeed} />
        <Select label="Strata" className="grow" options={STRATA_OPTIONS} value={by} onChange={setBy} />
      </div>
      <TextField
        label="Name"
        description="Blind reviewers see it, so leave the run's name out."
        placeholder={suggested}
        maxLength={NAME_LIMIT}
        value={name}
        onChange={setName}
      />
      <p className="muted" role="status">
        {population === undefined
          ? 'Counting…'
          : `${plural(population, 'sample')} to draw from${population > 0 && population <= (size ?? 0) ? ', so the set will hold them all' : ''}. Once drawn, a set stays fixed.`}
      </p>
    </FormDialog>
  )
}
