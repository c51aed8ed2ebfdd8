import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Report } from '../../../contract/analysis.ts'
import { MISSES } from '../../../core/scoring/miss.ts'
import { routes } from '../../routes.ts'
import { formatCount, formatPercent, MISS_TEXT, Panel, runColour } from '../../ui/index.ts'
import { RunFigureButton } from '../publish/FigureButton.tsx'
import { stretch } from './RateBar.tsx'

export function Misses({ report }: { report: Report }): ReactNode {
  const { id, miss, scored, correct } = report
  if (scored === correct) return null
  return (
    <Panel
      title="Kinds of miss"
      description="Each one's share of the wrong answers"
      actions={<RunFigureButton run={report} kind="misses" />}
    >
      <div className="bars">
        {MISSES.filter((kind) => miss[kind]).map((kind) => {
          const share = (miss[kind] ?? 0) / (scored - correct)
          return (
            <Link
              key={kind}
              className="bar-row"
              title={MISS_TEXT[kind].meaning}
              href={routes.browse({ run: id, miss: [kind] })}
            >
              <span className="truncate">{MISS_TEXT[kind].label}</span>
              <span className="bar-track" aria-hidden>
                <span className="bar-fill" style={{ ...stretch(0, share), background: runColour(id) }} />
              </span>
              <span className="number">{formatPercent(share)}</span>
              <span className="number muted small">{formatCount(miss[kind])}</span>
            </Link>
          )
        })}
      </div>
    </Panel>
  )
}
