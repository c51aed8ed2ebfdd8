import type { ReactNode } from 'react'
import type { ImportedSeries } from '../../../contract/series.ts'
import { importedInWords } from '../../../contract/series-text.ts'
import { routes } from '../../routes.ts'
import { LinkButton, Notice } from '../../ui/index.ts'

export function isOfSeries(result: object): result is ImportedSeries {
  return 'seriesId' in result
}

/** For the list of imports. The series' own page shows its other warnings. */
export function SeriesOutcome({ imported, close }: { imported: ImportedSeries; close: ReactNode }): ReactNode {
  const failures = imported.warnings.slice(0, imported.failed.length)
  const actions = (
    <div className="row">
      <LinkButton size="small" href={routes.series(imported.seriesId)}>
        What changed
      </LinkButton>
      {close}
    </div>
  )
  return (
    <Notice tone={failures.length > 0 ? 'warning' : 'good'} action={actions}>
      {[importedInWords(imported), ...failures].join(' ')}
    </Notice>
  )
}
