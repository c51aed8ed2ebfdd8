import type { ReactNode } from 'react'
import type { ComparisonFilter } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { routes } from '../../routes.ts'
import { LinkButton, Notice, plural } from '../../ui/index.ts'
import { ResumeButton } from '../runs/ResumeButton.tsx'

/** Errors keep a comparison from its tests. This offers to try them again, or to leave them out. */
export function RunErrors({ runs, filter }: { runs: readonly RunSummary[]; filter: ComparisonFilter }): ReactNode {
  const failed = runs.filter(({ errors, status }) => errors > 0 && status === 'done')
  if (failed.length === 0) return null
  const { withoutErrors } = filter
  const toggled = routes.compare(
    runs.map(({ id }) => id),
    { ...filter, withoutErrors: !withoutErrors },
  )
  const actions = (
    <div className="row wrap">
      {failed.map((run) => run.method && !run.retiredMethod && <ResumeButton key={run.id} run={run} size="small" />)}
      <LinkButton size="small" href={toggled}>
        {withoutErrors ? 'Count them again' : 'Leave them out'}
      </LinkButton>
    </div>
  )
  return (
    <Notice tone="warning" action={actions}>
      {failed.map(({ name, errors }) => `${name} has ${plural(errors, 'error')}`).join(', and ')}.{' '}
      {withoutErrors
        ? 'Those samples are left out here.'
        : 'An error is no answer, so no test or projection counts one.'}
    </Notice>
  )
}
