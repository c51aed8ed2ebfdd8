import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { RunSummary } from '../../../../contract/runs.ts'
import type { Settings } from '../../../../core/config/settings.ts'
import type { RunRecord } from '../../../../core/runs/record.ts'
import { orpc } from '../../../api.ts'
import { explained } from '../../../ui/index.ts'
import { type Changes, setupOf } from './draft.ts'

export interface Draft {
  base: Settings
  changes: Changes
  change(part: Changes): void
  reset(): void
  /** The whole config, or else what the user must mend. */
  settings?: Settings
  record?: RunRecord
  fault?: string
  /** Such a run starts only once its estimate is in view. */
  mayCost: boolean
}

/** A form's config: its base, with the user's changes. */
export function useDraft(base: Settings): Draft {
  const [changes, setChanges] = useState<Changes>({})
  const servers = useQuery(orpc.servers.list.queryOptions()).data ?? []
  const draft = {
    base,
    changes,
    change: (part: Changes) => setChanges((before) => ({ ...before, ...part })),
    reset: () => setChanges({}),
  }
  try {
    const { settings, record } = setupOf(base, changes, servers)
    const { servedRoles, models } = record.plan
    return { ...draft, settings, record, mayCost: servedRoles.length > 0 || models.includes('agent') }
  } catch (error) {
    return { ...draft, fault: explained(error), mayCost: false }
  }
}

export function freeName(wanted: string, runs: readonly RunSummary[]): string {
  let name = wanted
  for (let suffix = 2; runs.some((run) => run.name === name); suffix++) name = `${wanted}-${suffix}`
  return name
}
