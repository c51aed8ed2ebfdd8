import { Fragment, type ReactNode } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../contract/runs.ts'
import { PROBES } from '../../../core/probes/probes.ts'
import { routes } from '../../routes.ts'
import { examples } from '../../ui/index.ts'
import { RunSwatch } from './RunSwatch.tsx'
import './runs.css'

const SHOWN = 3

/** The runs that this one was made from, with what each step changed. A name opens the comparison with it. */
export function Lineage({ run: { id, lineage, probe } }: { run: RunSummary }): ReactNode {
  if (probe) {
    return (
      <p className="lineage muted small">
        A probe of <Link href={routes.probes([probe.sourceId], probe)}>{lineage.at(-1)?.name}</Link>.{' '}
        {PROBES[probe.name].does}.
      </p>
    )
  }
  if (lineage.length === 0) return null
  const hidden = lineage.slice(0, -SHOWN).map(({ name }) => name)
  return (
    <p className="lineage muted small">
      From {hidden.length > 0 && <span title={hidden.join(' → ')}>{hidden.length} earlier → </span>}
      {lineage.slice(-SHOWN).map((step, index) => (
        <Fragment key={step.id}>
          {index > 0 && ' → '}
          <RunSwatch runId={step.id} />{' '}
          <Link
            className="truncate lineage-name"
            title={`Compare with ${step.name}`}
            href={routes.compare([id, step.id])}
          >
            {step.name}
          </Link>
          {step.changed.length > 0 ? `, changing ${examples(step.changed)}` : ', with the same config'}
        </Fragment>
      ))}
    </p>
  )
}
