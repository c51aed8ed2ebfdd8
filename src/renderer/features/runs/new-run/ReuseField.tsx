import type { ReactNode } from 'react'
import type { RunRequest, RunSummary } from '../../../../contract/runs.ts'
import { addressesOf } from '../../../../core/runs/record.ts'
import { Select } from '../../../ui/index.ts'
import { methodInWords } from '../run-text.ts'
import type { Draft } from './use-draft.ts'

export type Reusing = Pick<RunRequest, 'reuse' | 'fresh'>

interface Props {
  draft: Draft
  runs: readonly RunSummary[]
  parent: RunSummary | undefined
  /** A trial's full run takes the trial's replies with no change. */
  isFull?: boolean | undefined
  value: Reusing
  onChange(value: Reusing): void
}

/** Whose stored replies a run may use. Nothing where it calls no server, or no run has any. */
export function ReuseField({ draft: { record }, runs, parent, isFull, value, onChange }: Props): ReactNode {
  const served = runs.filter(({ reused }) => reused !== null)
  if (!record || addressesOf(record).length === 0 || served.length === 0) return null
  const none = { label: 'None: ask again', description: 'For a model that has changed' }
  const inherited = parent && served.some(({ id }) => id === parent.id)
  const options = [
    {
      id: 'usual',
      ...(inherited ? { label: `Those of ${parent.name}${isFull ? '' : ', if the config changes'}` } : none),
    },
    ...(inherited ? [{ id: 'fresh', ...none }] : []),
    ...served.map((run) => ({ id: run.id, label: `Also those of ${run.name}`, description: methodInWords(run) })),
  ]
  return (
    <Select<string | number>
      label="Stored replies"
      options={options}
      value={value.reuse?.[0] ?? (value.fresh && inherited ? 'fresh' : 'usual')}
      onChange={(id) => onChange(typeof id === 'number' ? { reuse: [id] } : { fresh: id === 'fresh' })}
    />
  )
}
