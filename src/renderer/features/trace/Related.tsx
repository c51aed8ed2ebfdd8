import { ChartLine, Columns2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { SampleDetail } from '../../../contract/traces.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import { Badge, LinkButton, Verdict } from '../../ui/index.ts'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import { useRuns } from '../runs/use-runs.ts'
import { OracleBadge } from './VerdictLine.tsx'

/** The most that a comparison takes. */
const COMPARED = 6

interface Props {
  sample: SampleDetail
  /** Shows another expression's box on the image. */
  onPoint(siblingId: number | null): void
}

/** The image's other expressions, and this sample in other runs. */
export function Related({ sample, onPoint }: Props): ReactNode {
  const filter = useUrlFilter()
  const { siblings, runs, run } = sample
  const series = useRuns().data?.find(({ id }) => id === run?.id)?.series
  const compared = [...new Set([...(sample.result && run ? [run.id] : []), ...runs.map(({ id }) => id).reverse()])]
  return (
    <div className="side-scroll stack">
      <section>
        <h2 className="eyebrow">Expressions of this image</h2>
        <ul className="plain-list">
          {siblings.map(({ id, label, score }) => (
            <li key={id}>
              <Link
                replace
                href={routes.sample(id, filter)}
                className="related-row"
                aria-current={id === sample.id}
                onPointerEnter={() => onPoint(id)}
                onPointerLeave={() => onPoint(null)}
                onFocus={() => onPoint(id)}
                onBlur={() => onPoint(null)}
              >
                <span className="grow">{label.expression}</span>
                {label.excluded && <Badge>Excluded</Badge>}
                {score && <Verdict result={score} />}
              </Link>
            </li>
          ))}
        </ul>
      </section>
      {runs.length > 0 && (
        <section>
          <h2 className="eyebrow">This sample in each run</h2>
          <ul className="plain-list">
            {runs.map(({ id, name, isOracle, ...score }) => (
              <li key={id}>
                <Link
                  replace
                  href={routes.sample(sample.id, { ...filter, run: id })}
                  className="related-row"
                  aria-current={id === run?.id}
                >
                  <RunSwatch runId={id} />
                  <span className="grow">{name}</span>
                  {isOracle && <OracleBadge />}
                  <Verdict result={score} />
                </Link>
              </li>
            ))}
          </ul>
        </section>
      )}
      {runs.length > 1 && (
        <div className="row wrap">
          {series && (
            <LinkButton icon={ChartLine} href={routes.seriesSample(series.id, sample.id, filter)}>
              See it across the steps
            </LinkButton>
          )}
          <LinkButton icon={Columns2} href={routes.compareSample(sample.id, compared.slice(0, COMPARED))}>
            See the runs side by side
          </LinkButton>
        </div>
      )}
    </div>
  )
}
